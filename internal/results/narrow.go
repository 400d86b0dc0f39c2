package results

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"labeler/internal/question"
	"labeler/internal/sampling"
	"labeler/internal/stats"
)

const (
	// MaxExtraAudits bounds one round.
	MaxExtraAudits = 5000
	// evenPriority is added to each image's variance, in means of it, so that no image's weight is huge.
	evenPriority = 0.3
	// rehearsals is how many sets of imagined answers a forecast averages.
	rehearsals = 5
)

// Target names one estimate of a survey.
type Target struct {
	Group int
	// Outcome is a class's position among the live ones, or 0 for a mean.
	Outcome int
}

// Plan is what it takes to narrow an estimate.
type Plan struct {
	Audits int `json:"audits" doc:"How many more audits it takes, going by the model's doubts."`
	// Width is above the wanted one only if Audits is the most that can be asked.
	Width float64 `json:"width" doc:"The width to expect after them."`
	// Round asks for them.
	Round sampling.Round `json:"-"`
}

// rehearsal is the part of a survey that bears on one group, in which answers can be imagined.
type rehearsal struct {
	survey   *Survey
	grouping Grouping
	design   sampling.Design
	outcome  int32
	// positions gives the place in survey of each pick.
	positions map[question.ImageID]int
	picks     []sampling.Pick
	// overconfidence is the factor by which the audits' mistakes exceed those that the model expects.
	overconfidence float64
}

// Narrow finds the fewest audits that should bring an estimate's interval down to a width. Each image of the
// group is drawn in proportion to the standard deviation of its answer, which is Neyman's allocation.
func (s *Survey) Narrow(design sampling.Design, grouping Grouping, target Target, width float64) Plan {
	r := s.rehearse(design, grouping, target)
	most := r.design.NewRound(r.candidates(), MaxExtraAudits)
	r.picks = most.Picks
	open := len(slices.DeleteFunc(slices.Clone(r.picks), func(pick sampling.Pick) bool { return design.Weight(pick.Image) > 0 }))
	audits := sort.Search(open, func(audits int) bool { return r.widthAfter(audits) <= width })
	return Plan{Audits: audits, Width: r.widthAfter(audits), Round: design.NewRound(r.picks, audits)}
}

// rehearse copies the target's group as group 0, and the audits of the others as group 1.
func (s *Survey) rehearse(design sampling.Design, grouping Grouping, target Target) *rehearsal {
	part := *s
	part.items = nil
	part.imagined = true
	part.realRareSquare = s.rareSquare()
	part.given = slices.Clone(s.given)
	r := &rehearsal{survey: &part, grouping: Grouping{Groups: 2}, design: design, outcome: int32(target.Outcome), positions: map[question.ImageID]int{}}
	for unit := range grouping.units() {
		group := int32(1)
		if int(grouping.GroupOf[unit[0]]) == target.Group {
			group = 0
		}
		var event []int32
		for _, position := range unit {
			if it := s.items[position]; group == 0 || it.audit {
				if grouping.Events != nil {
					event = append(event, int32(len(part.items)))
				}
				part.items = append(part.items, it)
				r.grouping.GroupOf = append(r.grouping.GroupOf, group)
			}
		}
		if len(event) > 0 {
			r.grouping.Events = append(r.grouping.Events, event)
		}
	}
	r.overconfidence = r.measureOverconfidence()
	return r
}

// measureOverconfidence starts from one audit that went as the model expected.
func (r *rehearsal) measureOverconfidence() float64 {
	found, expected := 1.0, 1.0
	for i := range r.survey.items {
		it := &r.survey.items[i]
		switch {
		case !it.audit || r.grouping.GroupOf[i] != 0:
		case r.survey.question.Traits().HasClasses:
			p, predicted := r.survey.chanceOf(it, r.outcome)
			if predicted {
				p = 1 - p
			}
			expected += p
			if slices.Contains(r.survey.givenTo(it), r.outcome) != predicted {
				found++
			}
		case it.answered && it.sd > 0:
			expected++
			found += math.Pow((it.value-it.guess)/float64(it.sd), 2)
		}
	}
	return found / expected
}

// candidates returns the group's unlabelled images and its audits, whose chances the round raises.
func (r *rehearsal) candidates() (picks []sampling.Pick) {
	var variances float64
	for i := range r.survey.items {
		it := &r.survey.items[i]
		if r.grouping.GroupOf[i] != 0 || it.unseen || it.known && !it.audit || it.draw >= 1 {
			continue
		}
		variance := float64(it.sd * it.sd * it.answerable)
		if r.survey.question.Traits().HasClasses {
			p, _ := r.survey.chanceOf(it, r.outcome)
			variance = max(0, p*(1-p))
		}
		variances += variance
		r.positions[it.image] = i
		picks = append(picks, sampling.Pick{Image: it.image, Draw: it.draw, Priority: variance})
	}
	for i := range picks {
		relative := 1.0
		if variances > 0 {
			relative = picks[i].Priority * float64(len(picks)) / variances
		}
		picks[i].Priority = math.Sqrt(relative + evenPriority)
	}
	return picks
}

// widthAfter imagines answers to so many more audits, and estimates again.
func (r *rehearsal) widthAfter(audits int) (width float64) {
	round := r.design.NewRound(r.picks, audits)
	design := r.design.After(round)
	given := len(r.survey.given)
	for seed := range uint64(rehearsals) {
		before := map[int]item{}
		random := rand.New(rand.NewPCG(seed, 0))
		for _, pick := range round.Picks {
			if position := r.positions[pick.Image]; !r.survey.items[position].known {
				before[position] = r.survey.items[position]
				r.imagine(&r.survey.items[position], random)
			}
		}
		width += widthOf(r.survey.Estimate(design, r.grouping)[0][r.outcome]) / rehearsals
		for position, it := range before {
			r.survey.items[position] = it
		}
		r.survey.given = r.survey.given[:given]
	}
	return width
}

func widthOf(band stats.Band) float64 {
	if math.IsNaN(band.Value) {
		return 0
	}
	return band.Width()
}

// imagine answers an audit at random, by the model's doubt.
func (r *rehearsal) imagine(it *item, random *rand.Rand) {
	it.known = true
	it.audit = true
	it.answered = random.Float32() < it.answerable
	it.value = it.guess + math.Sqrt(r.overconfidence)*float64(it.sd)*random.NormFloat64()
	if !r.survey.question.Traits().HasClasses {
		return
	}
	doubt, predicted := r.survey.chanceOf(it, r.outcome)
	if predicted {
		doubt = 1 - doubt
	}
	if mistaken := random.Float64() < r.overconfidence*doubt; mistaken != predicted {
		it.given = stretch{int32(len(r.survey.given)), int32(len(r.survey.given) + 1)}
		r.survey.given = append(r.survey.given, r.outcome)
	}
}
