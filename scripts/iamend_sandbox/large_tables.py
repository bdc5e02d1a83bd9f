"""Keeps moto's DynamoDB usable when a table holds thousands of items."""

import copy
from collections import defaultdict
from typing import Any

from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.table import Table


def mend() -> None:
    _copy_less_for_a_transaction()
    _query_one_partition()


def _query_one_partition() -> None:
    """moto sorts every item of the table before it looks at the partition key."""
    query = Table.query

    def query_partition(self: Table, hash_key: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("index_name"):
            return query(self, hash_key, *args, **kwargs)
        narrowed = copy.copy(self)
        narrowed.items = defaultdict(dict)
        if hash_key in self.items:
            narrowed.items[hash_key] = self.items[hash_key]
        return query(narrowed, hash_key, *args, **kwargs)

    Table.query = query_partition  # type: ignore[method-assign]


def _copy_less_for_a_transaction() -> None:
    """moto copies a whole table, item by item, for each write of a transaction.

    The copy serves only to roll back. A Put or a Delete replaces an item and never changes one, so
    for those it is enough to copy the dictionaries that hold the items, once.
    """
    transact = DynamoDBBackend.transact_write_items

    def transact_write_items(self: DynamoDBBackend, transact_items: list[dict[str, Any]]) -> None:
        if any("Update" in part for part in transact_items):
            transact(self, transact_items)
            return
        copies: dict[str, Table] = {}

        def shallow_copy(table: Table, _memo: object) -> Table:
            if table.name not in copies:
                copies[table.name] = copy.copy(table)
                partitions = {key: copy.copy(items) for key, items in table.items.items()}
                copies[table.name].items = defaultdict(dict, partitions)
            return copies[table.name]

        Table.__deepcopy__ = shallow_copy  # type: ignore[attr-defined]
        try:
            transact(self, transact_items)
        finally:
            del Table.__deepcopy__  # type: ignore[attr-defined]

    DynamoDBBackend.transact_write_items = transact_write_items  # type: ignore[method-assign]
