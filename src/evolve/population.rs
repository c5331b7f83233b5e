//! The genomes of one generation.

/// Genomes of one length, end to end.
#[derive(Debug, Clone, PartialEq)]
pub struct Population {
    length: usize,
    pub(super) genes: Vec<f32>,
}

impl Population {
    pub fn new(length: usize, genes: Vec<f32>) -> Self {
        Self { length, genes }
    }

    pub fn of_one(genes: &[f32]) -> Self {
        Self::new(genes.len(), genes.to_vec())
    }

    pub fn size(&self) -> usize {
        self.genes.len() / self.length.max(1)
    }

    pub fn genome_length(&self) -> usize {
        self.length
    }

    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    pub fn genome(&self, index: usize) -> &[f32] {
        &self.genes[index * self.length..][..self.length]
    }

    pub fn genomes(&self) -> impl Iterator<Item = &[f32]> {
        self.genes.chunks_exact(self.length)
    }

    pub fn chosen(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        Self::new(self.length, indices.into_iter().flat_map(|index| self.genome(index)).copied().collect())
    }

    pub fn mean(&self) -> Vec<f32> {
        let sum = |gene: usize| self.genomes().map(|genome| f64::from(genome[gene])).sum::<f64>();
        (0..self.length).map(|gene| (sum(gene) / self.size() as f64) as f32).collect()
    }

    /// The standard deviation of a gene across the population, averaged over the genes.
    pub fn diversity(&self) -> f64 {
        let (mut sums, mut squares) = (vec![0.0; self.length], vec![0.0; self.length]);
        for genome in self.genomes() {
            for ((sum, square), &gene) in sums.iter_mut().zip(&mut squares).zip(genome) {
                *sum += f64::from(gene);
                *square += f64::from(gene) * f64::from(gene);
            }
        }
        let size = self.size() as f64;
        let deviation =
            |(sum, square): (&f64, &f64)| (square / size - (sum / size) * (sum / size)).max(0.0).sqrt();
        sums.iter().zip(&squares).map(deviation).sum::<f64>() / self.length as f64
    }
}
