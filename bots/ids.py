"""The ids of the maintenance buttons and forms. Posted messages carry them, so they must not change."""

from enum import StrEnum

REPORT_SHORTCUT = "report_message"


class Action(StrEnum):
    APPROVE = "review_approve"
    DEFER = "review_defer"
    DEFER_UNTIL = "review_defer_until"
    NOTE = "review_note"
    SHOW_MORE = "review_show_more"
    APPROVE_REST = "review_approve_rest"
    FINISH = "review_finish"
    REVIEW = "review_open"
    PDF = "review_pdf"

    REPORT = "item_report"
    OPEN_ITEM = "item_open"
    LIST_ITEMS = "item_list"
    STEP = "item_step"
    MERGE = "item_merge"

    IMPORT = "registry_import"
    EXPORT = "registry_export"
    STARTER_SET = "registry_starter_set"
    ADD_SAMPLES = "registry_add_samples"
    REMOVE_SAMPLES = "registry_remove_samples"


class Form(StrEnum):
    DEFER_UNTIL = "review_defer_until"
    REVIEW = "review_open"
    REPORT = "item_report"
    EDIT = "item_edit"
    STEP = "item_step"
    IMPORT = "registry_import"
    STARTER_SET = "registry_starter_set"


class Step(StrEnum):
    """What can be done to an item."""

    DONE = "done"
    EDIT = "edit"
    NEWS = "news"
    NOT_EMERGENCY = "not_emergency"
    START = "start"
    DEFER = "defer"
    SKIP = "skip"
    DECLINE = "decline"
    MERGE = "merge"
    REOPEN = "reopen"
