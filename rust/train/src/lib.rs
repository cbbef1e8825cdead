//! Trains hancut's models and scores them.

pub mod examples;
pub mod perceptron;
pub mod word_list;
