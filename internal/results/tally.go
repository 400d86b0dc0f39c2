package results

import (
	"slices"

	"labeler/internal/sampling"
	"labeler/internal/stats"
)

// tally adds up a stratum for a question with classes.
type tally struct {
	// images counts the unlabelled images, units what they are part of, and audits those that speak for them.
	images, units, audits float64
	// answerable sums the unlabelled images' chances of having a class.
	// The other two are weighted sums over the audits, of that chance and of their having one.
	answerable, auditsAnswerable, auditsAnswered float64
	// floor is the part of every class's missed that the images' floors make.
	floor   side
	classes []classTally
}

type classTally struct {
	// predicted counts the units that only the model gives the class, and settled those that a person does.
	predicted, settled float64
	// A class is missed where it is not predicted, and wrong where it is.
	missed, wrong side
}

// side adds up one kind of mistake.
type side struct {
	images, expected float64
	// units is expected, with each mistake weighed by how much of a unit it changes.
	units  stats.Band
	checks stats.Checks
}

func (s *side) add(chance float64, units stats.Band) {
	s.expected += chance
	s.units.Value += chance * units.Value
	s.units.Low += chance * units.Low
	s.units.High += chance * units.High
}

func (t *tally) class(outcome int32, classes int) *classTally {
	if t.classes == nil {
		t.classes = make([]classTally, classes)
	}
	return &t.classes[outcome]
}

// An audit shows one frame and not its event, so what a mistake costs in events lies in a range.
// A missed frame is a whole event if no other frame of it has the class, and a small part if all do.
func missedUnits(frames float64) stats.Band {
	return stats.Band{Value: 2 / (frames + 1), Low: 1 / frames, High: 1}
}

// A wrong frame undoes its event only if the other predicted ones are wrong too, and none of the rest has the class.
func wrongUnits(frames, predicted float64) stats.Band {
	band := stats.Band{High: 1 / predicted}
	if predicted == 1 {
		band.Low = 1 / frames
	}
	band.Value = (band.Low + band.High) / 2
	return band
}

// counter tallies a survey, one unit at a time.
type counter struct {
	*Survey
	design sampling.Design
	groups strata[tally]
	// batches has one group, with the audits of all.
	batches strata[tally]
	// known counts, by group and class, the units that a person has given the class.
	known [][]float64

	// These describe the present unit: the classes that people gave, and by class the frames predicted.
	present   []int32
	predicted []float64
}

func (s *Survey) tally(design sampling.Design, grouping Grouping) *counter {
	c := &counter{
		Survey: s, design: design,
		groups: newStrata[tally](design.Batches, grouping.Groups), batches: newStrata[tally](design.Batches, 1),
		known: make([][]float64, grouping.Groups), predicted: make([]float64, len(s.classes)),
	}
	for group := range c.known {
		c.known[group] = make([]float64, len(s.classes))
	}
	for unit := range grouping.units() {
		group := grouping.GroupOf[unit[0]]
		c.addLabels(group, unit)
		c.addPredictions(group, unit)
	}
	return c
}

func (c *counter) addLabels(group int32, unit []int32) {
	c.present = c.present[:0]
	for _, position := range unit {
		it := &c.items[position]
		for _, outcome := range c.givenTo(it) {
			if !slices.Contains(c.present, outcome) {
				c.present = append(c.present, outcome)
				c.known[group][outcome]++
			}
		}
		if weight := unlabelledFor(c.design, it); weight > 0 {
			c.addAudit(c.groups.of(group, it), it, weight)
			c.addAudit(c.batches.of(0, it), it, weight)
		}
	}
}

func (c *counter) addAudit(t *tally, it *item, weight float64) {
	t.audits++
	t.auditsAnswerable += weight * float64(it.answerable)
	if it.answered {
		t.auditsAnswered += weight
	}
	for outcome := range int32(len(c.classes)) {
		class := t.class(outcome, len(c.classes))
		given := slices.Contains(c.givenTo(it), outcome)
		if p, predicted := c.chanceOf(it, outcome); predicted {
			class.wrong.checks.Add(weight, 1-p, !given)
		} else {
			class.missed.checks.Add(weight, p, given)
		}
	}
}

func (c *counter) addPredictions(group int32, unit []int32) {
	var home *tally
	for _, position := range unit {
		it := &c.items[position]
		if it.known {
			continue
		}
		if home == nil {
			home = c.groups.of(group, it)
			home.units++
			for _, outcome := range c.present {
				home.class(outcome, len(c.classes)).settled++
			}
		}
		for _, chance := range c.chancesOf(it) {
			if !chance.predicted {
				continue
			}
			c.predicted[chance.outcome]++
			if c.predicted[chance.outcome] == 1 && !slices.Contains(c.present, chance.outcome) {
				home.class(chance.outcome, len(c.classes)).predicted++
			}
		}
	}
	for _, position := range unit {
		if it := &c.items[position]; !it.known {
			c.addDoubts(c.groups.of(group, it), it, float64(len(unit)))
		}
	}
	for _, position := range unit {
		for _, chance := range c.chancesOf(&c.items[position]) {
			c.predicted[chance.outcome] = 0
		}
	}
}

func (c *counter) addDoubts(t *tally, it *item, frames float64) {
	missed := missedUnits(frames)
	t.images++
	t.answerable += float64(it.answerable)
	t.floor.add(float64(it.floor), missed)
	for _, chance := range c.chancesOf(it) {
		class := t.class(chance.outcome, len(c.classes))
		settled := slices.Contains(c.present, chance.outcome)
		var units stats.Band
		if !chance.predicted {
			if !settled && c.predicted[chance.outcome] == 0 {
				units = missed
			}
			class.missed.add(float64(chance.p), units)
			continue
		}
		if !settled {
			units = wrongUnits(frames, c.predicted[chance.outcome])
		}
		class.wrong.images++
		class.wrong.add(1-float64(chance.p), units)
		// The floor is for the classes that are not predicted.
		class.missed.add(-float64(it.floor), missed)
	}
}
