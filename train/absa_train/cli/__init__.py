"""`absa-train`, `absa-eval`, `absa-predict` and `absa-audit`."""
