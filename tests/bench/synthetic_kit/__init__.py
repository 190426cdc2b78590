"""What the benchmark synthetic_quality is made of. None of the judging uses the extension."""
