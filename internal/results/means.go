package results

import (
	"math"

	"labeler/internal/sampling"
	"labeler/internal/stats"
)

const (
	// worstMissShare scales the square of a group's worst miss.
	worstMissShare = 0.7
	// A value is the usual one if so large a share of the audits have it.
	usualShare = 0.5
	// Before any other value has been seen, one is taken to lie this share of the slider's range away.
	unseenDistance = 0.25
	// Audits that show no rare value allow for three (the rule of three), and a feared miss for two.
	rareWeight = 3.0 * 3 / (2 * 2)
)

// weighted is a sum of values, and of the weights with which they entered it.
type weighted struct{ sum, mass float64 }

func (w *weighted) add(value, weight float64) {
	w.sum += weight * value
	w.mass += weight
}

// valueTally adds up a stratum for a slider.
type valueTally struct {
	// images counts the unlabelled images, and units sums their shares in their units.
	images, units float64
	predicted     weighted
	audits        []valueAudit
}

// valueAudit holds what an audit's label adds to a total, less what its prediction would.
type valueAudit struct {
	weighted
	unlabelled float64
}

// means estimates the mean over the units that have a value. An event's value is the mean of its frames.
// Which images have one is itself uncertain, so this is a ratio of two totals, each corrected by the audits.
func (s *Survey) means(design sampling.Design, grouping Grouping) Estimates {
	groups := newStrata[valueTally](design.Batches, grouping.Groups)
	misses := newStrata[[]stats.Residual](design.Batches, 1)
	known := make([]weighted, grouping.Groups)
	for unit := range grouping.units() {
		group := grouping.GroupOf[unit[0]]
		share := s.frameShare(unit)
		for _, position := range unit {
			it := &s.items[position]
			if !it.known {
				t := groups.of(group, it)
				t.images++
				t.units += share
				t.predicted.add(it.guess, share*float64(it.answerable))
				continue
			}
			var label weighted
			if it.answered {
				label.add(it.value, share)
				known[group].add(it.value, share)
			}
			if unlabelled := unlabelledFor(design, it); unlabelled > 0 {
				label.add(it.guess, -share*float64(it.answerable))
				t := groups.of(group, it)
				t.audits = append(t.audits, valueAudit{label, unlabelled})
				if it.answered && it.answerable > 0 {
					batch := misses.of(0, it)
					*batch = append(*batch, stats.Residual{Value: it.value - it.guess, Weight: unlabelled})
				}
			}
		}
	}
	typical := make([]float64, len(misses.byGroup[0]))
	rare := rareWeight * s.rareSquare()
	for index, batch := range misses.byGroup[0] {
		// Without a miss to go by, any is possible.
		span := s.question.Max - s.question.Min
		typical[index] = span * span
		if batch != nil {
			typical[index] = max(stats.MeanSquare(*batch), rare)
		}
	}
	estimates := make(Estimates, grouping.Groups)
	for group := range estimates {
		estimates[group] = []stats.Band{s.meanOf(known[group], groups.byGroup[group], typical)}
	}
	return estimates
}

// rareSquare is for sliders on which most images have one value, such as a count of 1. The audits may then all
// agree, and say nothing of how large a miss can be. It returns the mean square distance of the other values that
// people have given, or 0 if there is no usual value.
func (s *Survey) rareSquare() float64 {
	if s.imagined {
		return s.realRareSquare
	}
	usual, found := s.usualValue()
	if !found {
		return 0
	}
	var squares weighted
	for i := range s.items {
		if it := &s.items[i]; it.answered && it.value != usual {
			squares.add((it.value-usual)*(it.value-usual), 1)
		}
	}
	if squares.mass == 0 {
		distance := unseenDistance * (s.question.Max - s.question.Min)
		return distance * distance
	}
	return squares.sum / squares.mass
}

func (s *Survey) usualValue() (value float64, found bool) {
	counts := map[float64]float64{}
	var audits float64
	for i := range s.items {
		if it := &s.items[i]; it.audit && it.answered {
			counts[it.value]++
			audits++
		}
	}
	for value, count := range counts {
		if count > usualShare*audits {
			return value, true
		}
	}
	return 0, false
}

// frameShare is the weight of each frame of a unit that has a value, or may have.
func (s *Survey) frameShare(unit []int32) float64 {
	frames := 0
	for _, position := range unit {
		if it := &s.items[position]; it.answered || !it.known {
			frames++
		}
	}
	return 1 / float64(max(1, frames))
}

// meanOf takes, by stratum, the tallies and the mean square of the batch's misses.
func (s *Survey) meanOf(known weighted, tallies []*valueTally, typical []float64) stats.Band {
	total := known
	for _, t := range tallies {
		if t != nil {
			rest := t.corrected()
			total.sum += rest.sum
			total.mass += rest.mass
		}
	}
	if total.mass < 1e-9 {
		return stats.Exactly(math.NaN())
	}
	mean := total.sum / total.mass
	var doubt stats.Band
	for index, t := range tallies {
		if t != nil && t.images > 0 {
			doubt = doubt.Plus(s.doubtOf(t, mean, typical[index]))
		}
	}
	lowest := meanIfRestAre(s.question.Min, known, tallies)
	highest := meanIfRestAre(s.question.Max, known, tallies)
	return doubt.Times(1/total.mass).Plus(stats.Exactly(mean)).Within(lowest, highest)
}

// meanIfRestAre is the mean if every unlabelled image had one value. At the slider's ends it bounds what is possible.
func meanIfRestAre(value float64, known weighted, tallies []*valueTally) float64 {
	for _, t := range tallies {
		if t != nil {
			known.add(value, t.units)
		}
	}
	return known.sum / known.mass
}

// corrected is the total over the unlabelled images.
func (t *valueTally) corrected() weighted {
	var unlabelled float64
	var correction weighted
	for _, audit := range t.audits {
		unlabelled += audit.unlabelled
		correction.sum += audit.unlabelled * audit.sum
		correction.mass += audit.unlabelled * audit.mass
	}
	if unlabelled == 0 {
		return t.predicted
	}
	corrected := weighted{t.predicted.sum + t.images*correction.sum/unlabelled, t.predicted.mass + t.images*correction.mass/unlabelled}
	if corrected.mass <= 0 {
		return t.predicted
	}
	return corrected
}

// doubtOf is the band, about 0, of a stratum's part in the total of value − mean.
func (s *Survey) doubtOf(t *valueTally, mean, typical float64) stats.Band {
	if len(t.audits) == 0 {
		predicted := t.predicted.sum - mean*t.predicted.mass
		return stats.Band{Low: min(0, t.units*(s.question.Min-mean)-predicted), High: max(0, t.units*(s.question.Max-mean)-predicted)}
	}
	share := t.units / t.images
	// A few audits may well lack the group's worst misses, so one more is feared: a typical one, or nearly their own worst.
	feared := share * share * typical
	residuals := make([]stats.Residual, len(t.audits))
	for i, audit := range t.audits {
		miss := audit.sum - mean*audit.mass
		residuals[i] = stats.Residual{Value: miss, Weight: audit.unlabelled}
		feared = max(feared, worstMissShare*miss*miss)
	}
	offset := stats.Offset(residuals, feared, t.images)
	return offset.Minus(stats.Exactly(offset.Value)).Times(t.images)
}
