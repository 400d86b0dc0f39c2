package results

import (
	"math"

	"labeler/internal/al"
	"labeler/internal/sampling"
	"labeler/internal/stats"
)

const (
	// A class that draws 1/suspectClasses of the model's doubt gets the whole allowance for unseen mistakes.
	suspectClasses = 5
	// With about fewAudits or less, every class gets most of it.
	fewAudits = 5
)

// counts estimates, for each class, the units that people gave it, plus those that the model
// gives it, plus those that the model misses, less those that it gives it wrongly.
func (s *Survey) counts(design sampling.Design, grouping Grouping) Estimates {
	c := s.tally(design, grouping)
	estimates := make(Estimates, grouping.Groups)
	al.Parallel(grouping.Groups, 1, func(from, to int) {
		for group := from; group < to; group++ {
			estimates[group] = c.countGroup(group, grouping.Events == nil)
		}
	})
	return estimates
}

func (c *counter) countGroup(group int, perImage bool) []stats.Band {
	counts := make([]stats.Band, len(c.classes))
	most := make([]float64, len(c.classes))
	for index, t := range c.groups.byGroup[group] {
		if t == nil || t.images == 0 || len(c.classes) == 0 {
			continue
		}
		batch := c.batches.byGroup[0][index]
		if batch == nil {
			batch = &tally{}
		}
		bands := c.countStratum(t, batch)
		if perImage && !c.imagined && c.question.Traits().OneClass {
			shareOut(bands, t, batch)
		}
		for outcome, band := range bands {
			counts[outcome] = counts[outcome].Plus(band)
			most[outcome] += t.units - t.classes[outcome].settled
		}
	}
	for outcome, known := range c.known[group] {
		counts[outcome] = wholeEnds(counts[outcome].Within(0, most[outcome]).Plus(stats.Exactly(known)))
	}
	return counts
}

// countStratum estimates each class among a stratum's unlabelled units. It must not change batch, which groups share.
func (c *counter) countStratum(t, batch *tally) []stats.Band {
	var doubt float64
	for outcome := range int32(len(c.classes)) {
		doubt += t.class(outcome, len(c.classes)).missed.expected + t.floor.expected
	}
	bands := make([]stats.Band, len(c.classes))
	for outcome, class := range t.classes {
		var all classTally
		if batch.classes != nil {
			all = batch.classes[outcome]
		}
		missed := class.missed
		missed.images = t.images - class.wrong.images
		missed.expected += t.floor.expected
		missed.units.Value += t.floor.units.Value
		missed.units.Low += t.floor.units.Low
		missed.units.High += t.floor.units.High
		plausibility := 1.0
		if c.question.Traits().OneClass {
			plausibility = min(1, max(math.Sqrt(max(0, suspectClasses*missed.expected/doubt)), 1/(1+t.audits/fewAudits)))
		}
		bands[outcome] = stats.Exactly(class.predicted).Plus(missed.count(all.missed, plausibility)).Minus(class.wrong.count(all.wrong, 1))
		if t.audits == 0 {
			// Nothing says that the model is right here, so anything is possible.
			bands[outcome].Low = 0
			bands[outcome].High = t.units - class.settled
		}
		bands[outcome].Value = max(0, min(bands[outcome].Value, bands[outcome].High))
	}
	return bands
}

// count estimates the units that a kind of mistake changes. All has the audits of the whole batch.
func (s side) count(all side, plausibility float64) stats.Band {
	if s.images == 0 || s.expected <= 0 {
		return stats.Band{}
	}
	mistakes := stats.Mistakes{
		Images: s.images, Expected: s.expected, Own: s.checks, Others: all.checks.Without(s.checks), Plausibility: plausibility,
	}.Count()
	return stats.Band{
		Value: mistakes.Value * max(0, s.units.Value) / s.expected,
		Low:   mistakes.Low * max(0, s.units.Low) / s.expected,
		High:  mistakes.High * max(0, s.units.High) / s.expected,
	}
}

// shareOut scales the estimates, which were made class by class, so that they add up to the images that have a class.
func shareOut(bands []stats.Band, t, batch *tally) {
	images := t.answerable
	if batch.auditsAnswerable > 0 {
		images = min(t.images, images*batch.auditsAnswered/batch.auditsAnswerable)
	}
	var sum float64
	for _, band := range bands {
		sum += band.Value
	}
	for i := 0; sum > 0 && images > 0 && i < len(bands); i++ {
		band := &bands[i]
		band.Value *= images / sum
		band.Low = min(band.Low, band.Value)
		band.High = max(band.High, band.Value)
	}
}

// wholeEnds rounds the ends of a count's interval, and its estimate to a tenth.
func wholeEnds(count stats.Band) stats.Band {
	value := math.Round(10*count.Value) / 10
	return stats.Band{Value: value, Low: min(math.Round(count.Low), math.Floor(value)), High: max(math.Round(count.High), math.Ceil(value))}
}
