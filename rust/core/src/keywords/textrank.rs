//! TextRank: PageRank on the graph of terms that occur near each other.

/// Two terms are linked when fewer than this many words apart.
const WINDOW: usize = 5;
const DAMPING: f64 = 0.85;
const ITERATIONS: usize = 15;

/// The rank of each term, scaled so that the best is 1. `sequence` holds each occurrence's term
/// and word position, in text order.
pub fn rank(sequence: &[(usize, usize)], term_count: usize) -> Vec<f64> {
    let mut links = Vec::new();
    let mut degrees = vec![0.0; term_count];
    for (at, &(term, position)) in sequence.iter().enumerate() {
        let near = sequence[at + 1..].iter().take_while(|&&(_, later)| later - position < WINDOW);
        for &(other, _) in near.filter(|&&(other, _)| other != term) {
            links.push((term as u32, other as u32));
            degrees[term] += 1.0;
            degrees[other] += 1.0;
        }
    }
    let mut ranks = vec![1.0; term_count];
    for _ in 0..ITERATIONS {
        let share = |(rank, degree): (&f64, &f64)| DAMPING * rank / degree.max(1.0);
        let shares: Vec<_> = ranks.iter().zip(&degrees).map(share).collect();
        ranks.fill(1.0 - DAMPING);
        for &(one, other) in &links {
            ranks[one as usize] += shares[other as usize];
            ranks[other as usize] += shares[one as usize];
        }
    }
    let best = ranks.iter().copied().fold(0.0, f64::max);
    ranks.iter().map(|rank| rank / best).collect()
}
