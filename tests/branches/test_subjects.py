import pytest

from project_brain.branches.subjects import Subjects


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Use Kafka for events", "Use RabbitMQ for events", True),
        ("Use Kafka for events", "Use Kafka for audit logs", False),
        ("Retry failed payments twice", "Never retry a payment", True),
        ("Store avatars in S3", "Store invoices in S3", False),
        ("Store avatars in S3 so that web nodes stay stateless", "Keep avatars in the db", True),
        ("会话存储在内存", "会话存储在数据库", True),
        ("Decision 1", "Decision 2", False),
        ("Use it", "???", False),
    ],
)
def test_a_subject_is_what_was_decided_about_and_not_what_was_chosen(one, other, is_same):
    assert list(Subjects.of([(one, ""), (other, "")]).pairs()) == ([(0, 1)] if is_same else [])


def test_a_word_that_many_titles_hold_is_no_subject():
    titles = [f"Widget {noun}" for noun in "colour size price weight shape name age owner".split()]
    assert list(Subjects.of([(title, "") for title in titles]).pairs()) == []
