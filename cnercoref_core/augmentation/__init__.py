"""From weak classes to training documents: prompts, annotation, selection and export."""

DEFAULT_TOP = 12  # Weak classes.
DEFAULT_WORDS = 2000  # Of one written document.
DEFAULT_BUDGET = 6000  # Words selected from a pool.
DEFAULT_TIMEOUT = 600  # Seconds for one answer: a local model can take minutes over a long text.
