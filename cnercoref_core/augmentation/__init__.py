"""From weak classes to training documents: prompts, annotation, selection and export."""
