//! The analyzer chain.
