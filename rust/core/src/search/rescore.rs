//! BM25 over a shortlist of documents, from their text rather than from an index.

use super::matcher::{Matcher, Phrase};
use super::terms::Workspace;
use crate::Result;
use crate::analysis::Analyzer;

/// The constants of BM25, as tantivy and Lucene set them.
const K1: f32 = 1.2;
const B: f32 = 0.75;

/// The BM25 score of each document, which is given as the values of one field.
///
/// Each phrase is a run of units with its weight: a boost times its inverse document frequency.
/// The documents' own mean length stands in for that of the index.
pub fn rescore(
    analyzer: &Analyzer,
    phrases: Vec<(Vec<String>, f32)>,
    documents: &[Vec<Vec<u32>>],
    workspace: &mut Workspace,
) -> Result<Vec<f32>> {
    let (phrases, weights): (Vec<_>, Vec<f32>) = (phrases.into_iter())
        .map(|(units, weight)| (Phrase { parts: vec![units], ..Phrase::default() }, weight))
        .unzip();
    let matcher = Matcher::new(analyzer, Vec::new(), phrases);
    let mut counted = vec![(0, vec![0; weights.len()]); documents.len()];
    for (values, (length, counts)) in documents.iter().zip(&mut counted) {
        for value in values {
            *length += matcher.count(value, workspace, counts)?;
        }
    }
    let total: usize = counted.iter().map(|(length, _)| length).sum();
    let mean_length = total.max(1) as f32 / documents.len() as f32;
    let scores = counted.iter().map(|(length, counts)| {
        let half_way = K1 * (1.0 - B + B * *length as f32 / mean_length);
        let saturated = counts.iter().map(|&n| n as f32 * (K1 + 1.0) / (n as f32 + half_way));
        saturated.zip(&weights).map(|(frequency, weight)| frequency * weight).sum()
    });
    Ok(scores.collect())
}
