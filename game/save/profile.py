"""`profile.json`: the player's embers, unlocks, codex and statistics across all runs."""

from pydantic import Field

from game.content.catalogue import Catalogue
from game.content.common import ContentId
from game.content.metrics import ProgressMetric
from game.run.economy import get_economy
from game.run.player_stats import compute_run_metrics
from game.run.progress import MAX_DANGER, MutableSchema, RunPhase, RunProgress, SaturatingCount
from game.save.formats import FileFormat

PROFILE_FILE = "profile.json"
_CLEARED_WAVE_METRICS = (ProgressMetric.HITS_TAKEN, ProgressMetric.HEALTH_LEFT, ProgressMetric.BOSS_SLAIN)


class CreditedRun(MutableSchema):
    """The part of the latest run that is already credited to the profile, so that resuming counts nothing twice."""

    run: str = ""
    embers: SaturatingCount = 0
    kills: SaturatingCount = 0
    won: bool = False
    over: bool = False


class Profile(MutableSchema):
    embers: SaturatingCount = 0
    unlocked: dict[ContentId, SaturatingCount] = Field(default_factory=dict)
    """The embers paid for each unlocked item, by id."""
    seen: list[ContentId] = Field(default_factory=list)
    """The ids in the codex: cards, cores, relics, enemies and bosses."""
    achievements: list[ContentId] = Field(default_factory=list)
    hints: list[str] = Field(default_factory=list)
    """The names of the tutorial hints that have been shown."""
    danger: int = Field(default=0, ge=0, le=MAX_DANGER)
    """The highest selectable danger level."""
    victories: dict[ContentId, SaturatingCount] = Field(default_factory=dict)
    """The highest danger level won, by character id."""
    runs: SaturatingCount = 0
    wins: SaturatingCount = 0
    kills: SaturatingCount = 0
    best_wave: SaturatingCount = 0
    credited: CreditedRun = Field(default_factory=CreditedRun, alias="tab")

    def credit_run(self, run_id: str, progress: RunProgress) -> None:
        """Credit the part of `progress` that has not been credited yet. An unranked run only counts towards `runs`."""
        if self.credited.run != run_id:
            self.credited = CreditedRun(run=run_id)
            self.runs += 1
        credited = self.credited
        setup = progress.setup
        credited.over = progress.phase is RunPhase.OVER
        if not progress.is_ranked:
            return
        self.seen = sorted({*self.seen, *_list_seen_ids(progress)})
        self.best_wave = max(self.best_wave, progress.cleared)
        embers = max(compute_earned_embers(progress), credited.embers)
        kills = max(progress.statistics.kills, credited.kills)
        self.embers += embers - credited.embers
        self.kills += kills - credited.kills
        credited.embers = embers
        credited.kills = kills
        if progress.won and not credited.won:
            credited.won = True
            self.wins += 1
            self.danger = min(max(self.danger, setup.danger + 1), MAX_DANGER)
            self.victories[setup.character] = max(self.victories.get(setup.character, 0), setup.danger)

    def compute_metrics(self, catalogue: Catalogue) -> dict[ProgressMetric, int]:
        return {
            ProgressMetric.RUNS: self.runs,
            ProgressMetric.CHARACTERS_WON: len(self.victories),
            ProgressMetric.CAREER_KILLS: self.kills,
            ProgressMetric.CARDS_SEEN: len(catalogue.cards.keys() & self.seen),
        }

    def grant_achievements(self, catalogue: Catalogue, progress: RunProgress) -> list[str]:
        """Grant the achievements that are newly met, with their embers, and return their ids."""
        metrics = compute_run_metrics(catalogue, progress) | self.compute_metrics(catalogue)
        unavailable_metrics = () if progress.cleared == progress.wave else _CLEARED_WAVE_METRICS
        granted_ids = []
        for achievement_id, achievement in catalogue.achievements.items():
            can_evaluate = (achievement.at_least | achievement.at_most).keys().isdisjoint(unavailable_metrics)
            is_eligible = progress.is_ranked and can_evaluate and achievement_id not in self.achievements
            if is_eligible and achievement.is_met(metrics):
                granted_ids.append(achievement_id)
                self.embers += achievement.embers
        self.achievements += granted_ids
        return granted_ids


PROFILE_FORMAT = FileFormat(Profile)


def compute_earned_embers(progress: RunProgress) -> int:
    """Return the embers that a run has earned so far, excluding achievement rewards."""
    economy = get_economy()
    earned = economy.embers_a_wave * progress.cleared + economy.embers_a_boss * progress.statistics.bosses
    earned += economy.embers_a_win * progress.won
    return int(earned * (1 + economy.embers_by_danger * progress.setup.danger)) if progress.is_ranked else 0


def _list_seen_ids(progress: RunProgress) -> list[str]:
    offered_ids = (item.id for item in (*progress.offers, *progress.gifts) if item)
    return [*progress.list_owned_ids(), *offered_ids, *progress.statistics.met]
