"""The ways in which session memory fails. None changes what is stored."""


class RefusedError(ValueError):
    """The call is at fault. The message names the field and what it may be."""


class StoreError(RuntimeError):
    """The file or the disk is at fault. The message names the file and the remedy."""


class HelperError(RuntimeError):
    """The helper model gave no usable summary. The message says why, and quotes nothing of the conversation."""


class HelperBusyError(HelperError):
    """The helper's server has said when to ask again."""
