"""Published figures, set beside ours with a verdict on each claim."""


def paper_blocks(results):
    return []
