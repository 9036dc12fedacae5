"""What editors and administrators do: each sub-package has its services and its pages."""
