"""Made-up clauses, whose words are known without a teacher."""
