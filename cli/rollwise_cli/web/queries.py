"""What a request may hold. The library checks the values; this checks keys and types."""

from __future__ import annotations

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rollwise import HouseRules, InputError
from rollwise.base.sentences import say
from rollwise.base.text import decode, quoted, suggest
from rollwise.reading.notation import read_json

# Each description also ends the message about a value of the wrong type.
GameName = Annotated[str | None, Field(description="the id of a game from /api/games")]
Dice = Annotated[
    str | int | list[int | str],
    Field(description='a roll like "13244" or [1, 3, 2, 4, 4]', examples=["13244"]),
]
_Card = str | dict[str, Any]
CardText = Annotated[
    _Card | None, Field(description='a card like "ones=3, fours=12" or {"ones": 3}')
]
Number = Annotated[int | None, Field(description="a whole number")]
Announced = Annotated[str | None, Field(description="the box announced in this turn")]
Flag = Annotated[bool, Field(description="true or false")]


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def read(cls, body: bytes) -> Self:
        try:
            return cls.model_validate(read_json(decode(body)))
        except ValidationError as failure:
            errors = failure.errors()
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        # A misspelt key is also a missing one, and the spelling is the better thing to report.
        error = min(errors, key=lambda error: error["type"] == "missing")
        key = str(next(iter(error["loc"]), error["input"]))
        if key not in fields:
            raise InputError(
                say("Unknown key {key}.", key=quoted(key)),
                code="unknown-key",
                fix=suggest(key, fields),
            )
        kind = fields[key].description
        if error["type"] == "missing":
            raise InputError(
                say("{key} is missing.", key=key),
                code="missing-key",
                fix=say("Give {kind}.", kind=kind),
            )
        raise InputError(
            say(
                "{key} must be {kind}, not {given}.",
                key=key,
                kind=kind,
                given=quoted(error["input"]),
            ),
            code="wrong-type",
        )


class CardQuery(Query):
    game: GameName = None
    card: CardText = None


class ScoreQuery(CardQuery):
    dice: Dice
    rolls_left: Number = None
    announced: Announced = None


class OddsQuery(CardQuery):
    dice: Dice | None = Field(None, description='a roll like "13244" or [1, 3, 2, 4, 4]')
    rolls_left: Number = None
    announced: Announced = None
    target: Number = None
    for_: Dice | None = Field(None, alias="for", description='a box, dice or "upper-bonus"')
    vs: list[_Card | int] | _Card | int | None = Field(
        None, description="a list of the opponents' cards, in the order in which they move"
    )

    def arguments(self) -> dict[str, Any]:
        """Those that `advise` and `odds` share, but for the card."""
        keys = ("dice", "rolls_left", "announced", "target", "vs", "for_")
        return {key: getattr(self, key) for key in keys}

    def has_opponents(self) -> bool:
        """An empty card is an opponent too."""
        return self.vs not in (None, [])


class AdviseQuery(OddsQuery):
    dice: Dice
    why: Flag = False
    id: Annotated[str, Field(max_length=200)] | int | None = Field(
        None, description="a short text or a number, which the answer repeats"
    )


class HouseQuery(Query):
    straights: str = Field("normal", description='"high", "normal" or "none"')
    no_kickers: Flag = False
    leader_sets_rolls: Flag = False
    wild: int | str | None = Field(None, description='one face, like 1 or "A"')
    rolls: int = Field(HouseRules().rolls, description="the rolls that each player has")

    def house(self) -> HouseRules:
        return HouseRules(
            straights=self.straights,
            kickers=not self.no_kickers,
            leader_sets_rolls=self.leader_sets_rolls,
            wild=self.wild,
            rolls=self.rolls,
        )


class HandQuery(HouseQuery):
    dice: Dice | None = Field(None, description='a roll like "AAK109"', examples=["AAK109"])
    rolls_left: Number = None
    beat: Dice | None = Field(None, description='the best hand so far, like "KKQQJ"')
    vs: Dice | None = Field(None, description="the roll of the other, who rerolls after you")
    tied: Number = None
    players_after: Number = None
    leader_took: Number = None
    players: int | None = Field(None, description="the number of seats, given in place of dice")


class RecordQuery(Query):
    record: str = Field(description="the text of a game record", examples=["23456 large-straight"])
    game: GameName = None
