"""Names as text: normalising, language model, transducer, alignment and candidate pairs."""
