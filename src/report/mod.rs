//! Results as terminal text, JSON, HTML, CSV and JUnit.
