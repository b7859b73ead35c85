"""A run's population over time, in bounded memory."""

from dataclasses import dataclass

MAX_POINTS = 256


@dataclass
class PopulationRecord:
    """Each point is the greatest population of `stride` generations, from generation `first` on."""

    first: int
    points: list[int]
    peak: int
    peak_at: int
    stride: int = 1

    @classmethod
    def starting(cls, generation: int, population: int) -> "PopulationRecord":
        return cls(generation, [population], population, generation)

    def copy(self) -> "PopulationRecord":
        return PopulationRecord(self.first, self.points.copy(), self.peak, self.peak_at, self.stride)

    def count(self, generation: int, population: int) -> None:
        """Note the next generation, or the last one again after an edit."""
        if population > self.peak:
            self.peak, self.peak_at = population, generation
        points = self.points
        if generation < self.first + self.stride * len(points):
            if population > points[-1]:
                points[-1] = population
            return
        if len(points) == MAX_POINTS:
            points[:] = map(max, points[::2], points[1::2])
            self.stride *= 2
        points.append(population)
