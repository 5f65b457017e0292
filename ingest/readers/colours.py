"""What a colour of type says about the words."""


def is_link(colour: int) -> bool:
    """Links are bright; the body and publishers' notes are black, grey or nearly so."""
    channels = colour >> 16 & 255, colour >> 8 & 255, colour & 255
    return max(channels) - min(channels) > 100
