"""Limits on the size, memory and duration of a simulation."""

#: The largest sample size.
MAX_SAMPLE_SIZE = 10**12
#: The largest sample of counts that can be split: NumPy's limit for the hypergeometric law.
MAX_SPLIT_SIZE = 10**9 - 1
#: The most examples or counts in one batch of a run. This bounds its working memory.
MAX_BATCH_ELEMENTS = 2**21
#: The most examples or counts in the batch that ``draw`` returns.
MAX_DRAW_ELEMENTS = 2 * MAX_BATCH_ELEMENTS
#: The most examples or counts that one run may generate.
MAX_GENERATED = 10**10
#: The most floats in one result table.
MAX_RESULTS = 2 * 10**7
#: The most choices that one simulation stores, over all its rules.
MAX_CHOICES = 10**8
#: The longest estimated run, in seconds of processor time.
MAX_RUNTIME = 3_600


def check_trial_count(trials: int, generated_per_trial: int, results_per_trial: int) -> None:
    """Raise if a run would generate or store too many numbers."""
    max_trials = min(MAX_GENERATED // generated_per_trial, MAX_RESULTS // results_per_trial)
    if trials > max_trials:
        raise ValueError(
            f"trials = {trials:,} is too many: a run may generate {MAX_GENERATED:,} counts or "
            f"examples and store {MAX_RESULTS:,} results. Request at most {max_trials:,} trials, "
            "or fewer or smaller sizes"
        )
