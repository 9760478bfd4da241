"""Authentication, authorization and token issuance."""
