"""Every sampler, in every form, on the inputs that nothing was tuned to."""

from .kit import FORMS, SAMPLERS
from .wide import race_widely

BY_DEFAULT = False


def run():
    race_widely(list(SAMPLERS.values()), FORMS)
