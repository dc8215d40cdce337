"""Tables as text: the ARFF tokenizer, number conversion, and whole rows read and written."""
