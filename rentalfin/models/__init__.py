from rentalfin.models.assistant import Alerted, Controls, Knowledge, Passage, Subscription
from rentalfin.models.chat import Bot, Conversation, LinkCode, Message
from rentalfin.models.files import Comparison, ReconciledMonth, Remembered, Upload
from rentalfin.models.forecasts import KeptOutlook
from rentalfin.models.statements import Delivery, IssuedStatement
from rentalfin.models.tax import StayTaxFacts, TaxMapping
from rentalfin.models.tokens import Token
from rentalfin.models.upkeep import Upkeep

__all__ = [
    "Alerted",
    "Bot",
    "Comparison",
    "Controls",
    "Conversation",
    "Delivery",
    "IssuedStatement",
    "KeptOutlook",
    "Knowledge",
    "LinkCode",
    "Message",
    "Passage",
    "ReconciledMonth",
    "Remembered",
    "StayTaxFacts",
    "Subscription",
    "TaxMapping",
    "Token",
    "Upkeep",
    "Upload",
]
