"""On-demand list prices in us-east-1, in dollars, with no free tier. See docs/performance.md."""

from collections import defaultdict
from enum import Enum

MILLION = 1_000_000


class Unit(Enum):
    LAMBDA_REQUEST = "Lambda requests", 0.20 / MILLION
    LAMBDA_GB_SECOND = "Lambda GB-seconds", 0.0000166667
    SQS_REQUEST = "SQS requests", 0.40 / MILLION
    READ = "DynamoDB read units", 0.125 / MILLION
    WRITE = "DynamoDB write units", 0.625 / MILLION
    TABLE_GB = "DynamoDB GB, with point-in-time recovery", 0.25 + 0.20
    EVENT = "EventBridge events, sent or forwarded", 1.00 / MILLION
    SNS_PUBLISH = "SNS messages", 0.50 / MILLION
    SECRET = "Secrets", 0.40
    SECRET_READ = "Secrets Manager calls", 0.05 / 10_000
    LOG_GB = "Log GB, kept for three months", 0.50 + 3 * 0.03
    METRIC = "Custom metrics", 0.30
    ALARM_METRIC = "Metrics under alarms", 0.10
    DASHBOARD = "Dashboards", 3.00
    DATA_EVENT = "CloudTrail data events", 0.10 / 100_000

    def __init__(self, label: str, dollars: float) -> None:
        self.label = label
        self.dollars = dollars


class Usage:
    def __init__(self, amounts: dict[Unit, float] | None = None) -> None:
        self.amounts = defaultdict(float, amounts or {})

    def __add__(self, other: "Usage") -> "Usage":
        return Usage({unit: self.amounts[unit] + other.amounts[unit] for unit in Unit})

    def __sub__(self, other: "Usage") -> "Usage":
        return self + other * -1

    def __mul__(self, factor: float) -> "Usage":
        return Usage({unit: amount * factor for unit, amount in self.amounts.items()})

    def dollars(self) -> float:
        return sum(unit.dollars * amount for unit, amount in self.amounts.items())
