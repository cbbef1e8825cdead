"""Times rivals against each other in one run."""

import gc
import time


def fresh(texts):
    """New string objects, so that nothing Python has cached on the old ones counts."""
    return [(text + " ")[:-1] for text in texts]


def each(function, *arguments):
    """A job that calls `function` on every text, as a user's loop would."""

    def job(texts):
        for text in texts:
            function(text, *arguments)

    def plain_job(texts):
        for text in texts:
            function(text)

    return job if arguments else plain_job


def race(jobs, texts, rounds, clock=time.perf_counter):
    """Each job's best time over `texts`, in nanoseconds a character. The jobs take turns."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for at, job in enumerate(jobs):
            copies = fresh(texts)
            gc.collect()
            start = clock()
            job(copies)
            best[at] = min(best[at], clock() - start)
    characters = sum(map(len, texts))
    return [seconds * 1e9 / characters for seconds in best]
