//! Finds which of some spans another span overlaps, in constant time.

use std::ops::Range;

use super::Span;

/// For each offset, how many of some sorted, disjoint spans start before it, and how many have
/// ended. The two differ only inside one of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpanIndex(Vec<[u32; 2]>);

impl SpanIndex {
    /// Takes the spans of a text of this `length`.
    pub fn fill(&mut self, length: usize, spans: impl Iterator<Item = Span>) {
        self.0.clear();
        self.0.resize(length + 1, [0; 2]);
        for span in spans {
            self.0[span.start as usize + 1][0] = 1;
            self.0[span.end as usize][1] = 1;
        }
        let mut counts = [0; 2];
        for here in &mut self.0 {
            counts = [counts[0] + here[0], counts[1] + here[1]];
            *here = counts;
        }
    }

    /// The numbers of the spans that `span` overlaps.
    #[inline]
    pub fn overlapped(&self, span: Span) -> Range<usize> {
        self.0[span.start as usize][1] as usize..self.0[span.end as usize][0] as usize
    }

    /// Whether an offset is inside one of the spans.
    #[inline]
    pub fn is_inside(&self, offset: u32) -> bool {
        let [started, ended] = self.0[offset as usize];
        started != ended
    }
}
