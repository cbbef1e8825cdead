//! The way back from a character filter's output to its input.

use std::ops::Range;

use crate::text::Span;

/// A piece of the input that was replaced, other than one character by another.
#[derive(Clone, Copy, Debug)]
struct Edit {
    input: Span,
    output: Span,
}

/// The edits of one filter, in order. Between them, offsets differ by a constant.
#[derive(Clone, Debug, Default)]
pub(crate) struct OffsetMap(Vec<Edit>);

impl OffsetMap {
    pub fn is_identity(&self) -> bool {
        self.0.is_empty()
    }

    /// The input that gave a span of the output. Any part of a replacement stands for all that it
    /// replaced, and text deleted at either edge of the span stays outside it.
    pub fn input_of(&self, span: Span) -> Span {
        undo(&self.0, span)
    }

    /// [`input_of`](Self::input_of) for spans that are sorted by start, in one pass.
    pub fn restore<'a>(&self, spans: impl Iterator<Item = &'a mut Span>) {
        let mut edits = &self.0[..];
        for span in spans {
            while edits.get(1).is_some_and(|next| next.output.start < span.start) {
                edits = &edits[1..];
            }
            let near = edits.iter().take_while(|edit| edit.output.start < span.end).count();
            *span = undo(&edits[..near], *span);
        }
    }
}

#[inline]
fn undo(edits: &[Edit], span: Span) -> Span {
    let last_before =
        |offset| edits[..edits.partition_point(|edit| edit.output.start < offset)].last();
    let start = match last_before(span.start + 1) {
        None => span.start,
        Some(edit) if span.start < edit.output.end => edit.input.start,
        Some(edit) => edit.input.end + (span.start - edit.output.end),
    };
    let end = match last_before(span.end) {
        None => span.end,
        Some(edit) => edit.input.end + span.end.saturating_sub(edit.output.end),
    };
    Span { start, end: end.max(start) }
}

/// A character filter's input and output. The filter names the pieces to replace, from left to
/// right, and the text between them is copied.
pub(crate) struct Rewriter<'a> {
    input: &'a [u32],
    consumed: usize,
    output: &'a mut Vec<u32>,
    map: &'a mut OffsetMap,
}

impl<'a> Rewriter<'a> {
    pub fn new(input: &'a [u32], output: &'a mut Vec<u32>, map: &'a mut OffsetMap) -> Self {
        output.clear();
        output.reserve(input.len());
        map.0.clear();
        Self { input, consumed: 0, output, map }
    }

    pub fn input(&self) -> &'a [u32] {
        self.input
    }

    /// Copies the input up to `end`, converting each character on its own.
    pub fn convert_until(&mut self, end: usize, convert: impl Fn(u32) -> u32) {
        let pending = &self.input[self.consumed..end];
        self.output.extend(pending.iter().map(|&c| convert(c)));
        self.consumed = end;
    }

    pub fn replace(&mut self, piece: Range<usize>, replacement: impl IntoIterator<Item = u32>) {
        self.convert_until(piece.start, |c| c);
        let start = self.output.len();
        self.output.extend(replacement);
        self.consumed = piece.end;
        let (old, new) = (&self.input[piece.clone()], &self.output[start..]);
        if (old.len(), new.len()) != (1, 1) && old != new {
            self.map.0.push(Edit {
                input: Span::new(piece.start, piece.end),
                output: Span::new(start, self.output.len()),
            });
        }
    }

    /// Copies the rest of the input, unless that is all of it. Says whether there is an output.
    pub fn finish(mut self) -> bool {
        let has_output = self.consumed > 0 || !self.output.is_empty();
        if has_output {
            self.convert_until(self.input.len(), |c| c);
        }
        has_output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_maps_to_the_sources_of_its_first_and_last_characters() {
        let mut random = fastrand::Rng::with_seed(4);
        let input = Vec::from_iter(0..30);
        for _ in 0..300 {
            let (mut output, mut map) = (Vec::new(), OffsetMap::default());
            let mut rewriter = Rewriter::new(&input, &mut output, &mut map);
            let (mut sources, mut at) = (Vec::new(), 0);
            while at < input.len() {
                let (mut end, mut length) = (at + 1, 1);
                if random.bool() {
                    (end, length) = (input.len().min(at + random.usize(1..4)), random.usize(0..4));
                    rewriter.replace(at..end, vec![99; length]);
                }
                sources.extend(vec![Span::new(at, end); length]);
                at = end;
            }
            rewriter.finish();
            assert_eq!(output.len(), sources.len());
            let ends = |start| (start + 1..=output.len()).map(move |end| Span::new(start, end));
            let mut spans = Vec::from_iter((0..output.len()).flat_map(ends));
            let expected = Vec::from_iter(spans.iter().map(|span| Span {
                start: sources[span.range().start].start,
                end: sources[span.range().end - 1].end,
            }));
            assert_eq!(Vec::from_iter(spans.iter().map(|&span| map.input_of(span))), expected);
            map.restore(spans.iter_mut());
            assert_eq!(spans, expected);
        }
    }
}
