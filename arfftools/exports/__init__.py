"""Models as drawings and as code that runs without arfftools."""
