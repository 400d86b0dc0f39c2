package report

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/stats"
)

const (
	// minCompared is the fewest answers from which anything is said of a person.
	minCompared = 5
	// A usual confusion has happened minConfused times. The commonest maxConfusions are listed.
	minConfused   = 2
	maxConfusions = 3
	offsetRounds  = 20
)

// Rater is how one person's answers to a question differ from the others' and from the model's.
type Rater struct {
	Person     question.PersonID   `json:"person"`
	Question   question.QuestionID `json:"question"`
	Compared   int                 `json:"compared" doc:"Images that someone else has answered too."`
	Offset     *stats.Band         `json:"offset,omitempty" doc:"For a slider, how much higher they answer than the others."`
	Differs    *stats.Band         `json:"differs,omitempty" doc:"For classes and tags, how often they differ from the others."`
	Confusions []Confusion         `json:"confusions,omitempty"`
	Accepts    *Share              `json:"accepts,omitempty" doc:"How often they answered as a suggestion said."`
	Agrees     *Share              `json:"agrees,omitempty" doc:"How often their blind answers to audits were the model's."`
}

// Share is how often something happened, of so many times.
type Share struct {
	stats.Band
	Of int `json:"of"`
}

// shareOf is nil with too few times.
func shareOf(happened, of int) *Share {
	if of < minCompared {
		return nil
	}
	return &Share{stats.Proportion(happened, of), of}
}

// Confusion is how often a person said one class of the images to which the others gave another.
type Confusion struct {
	Others question.ClassID `json:"others"`
	Said   question.ClassID `json:"said"`
	Share
}

// Raters compares each person with the others, for every question but landmarks, in order of person.
func (t *Tracker) Raters() []Rater {
	raters := []Rater{}
	labelled := t.labelled()
	suggestions := t.project.SuggestionCounts()
	for _, q := range t.project.Questions() {
		if q.Traits().HasPoints {
			continue
		}
		byPerson := compareRaters(&q, t.opinionsOn(q.ID, labelled))
		for _, counts := range suggestions {
			if counts.Question == q.ID {
				byPerson[counts.Person] = byPerson[counts.Person].with(counts)
			}
		}
		for person, rater := range byPerson {
			rater.Person = person
			rater.Question = q.ID
			raters = append(raters, rater)
		}
	}
	slices.SortFunc(raters, func(a, b Rater) int {
		return cmp.Or(cmp.Compare(a.Person, b.Person), cmp.Compare(a.Question, b.Question))
	})
	return raters
}

func (r Rater) with(counts project.SuggestionCounts) Rater {
	r.Accepts = shareOf(counts.Accepted, counts.Shown)
	r.Agrees = shareOf(counts.Agreed, counts.Blind)
	return r
}

// opinionsOn returns the answers to each image that several people could answer.
func (r records) opinionsOn(q question.QuestionID, labelled []labelledImage) (images [][]ledger.Statement) {
	for i := range labelled {
		if labelled[i].Labels < 2 {
			continue
		}
		var opinions []ledger.Statement
		r.readLedger(func(l *ledger.Ledger) { opinions = slices.Clone(l.Opinions(labelled[i].id, q)) })
		opinions = slices.DeleteFunc(opinions, func(s ledger.Statement) bool { return s.CantTell || s.Unnameable() })
		if len(opinions) > 1 {
			images = append(images, opinions)
		}
	}
	return images
}

func compareRaters(q *question.Question, images [][]ledger.Statement) map[question.PersonID]Rater {
	raters := map[question.PersonID]Rater{}
	if q.Traits().HasRange {
		for person, residuals := range offsets(images) {
			rater := Rater{Compared: len(residuals)}
			if len(residuals) >= minCompared {
				rater.Offset = new(stats.Offset(residuals, 0, math.Inf(1)))
			}
			raters[person] = rater
		}
		return raters
	}
	// Each pair is what the others said, and what the person did.
	pairs := map[question.PersonID][][2]question.Answer{}
	for _, opinions := range images {
		for i, own := range opinions {
			var others []question.Answer
			for _, other := range slices.Concat(opinions[:i], opinions[i+1:]) {
				others = append(others, other.Answer)
			}
			pairs[own.Person] = append(pairs[own.Person], [2]question.Answer{q.Combine(others), q.Current(own.Answer)})
		}
	}
	for person, answers := range pairs {
		raters[person] = compareClasses(q, answers)
	}
	return raters
}

func compareClasses(q *question.Question, pairs [][2]question.Answer) Rater {
	rater := Rater{Compared: len(pairs)}
	differing := 0
	given := map[question.ClassID]int{}
	confused := map[[2]question.ClassID]int{}
	for _, pair := range pairs {
		given[pair[0].Class]++
		if q.Conflict(pair[0], pair[1], question.Image{}) {
			differing++
			confused[[2]question.ClassID{pair[0].Class, pair[1].Class}]++
		}
	}
	if share := shareOf(differing, len(pairs)); share != nil {
		rater.Differs = &share.Band
	}
	commonest := slices.SortedFunc(maps.Keys(confused), func(a, b [2]question.ClassID) int {
		return cmp.Or(cmp.Compare(confused[b], confused[a]), slices.Compare(a[:], b[:]))
	})
	for _, classes := range commonest[:min(len(commonest), maxConfusions)] {
		if times, of := confused[classes], given[classes[0]]; times >= minConfused && q.Traits().OneClass {
			rater.Confusions = append(rater.Confusions, Confusion{classes[0], classes[1], Share{stats.Proportion(times, of), of}})
		}
	}
	return rater
}

// offsets returns, by person, each answer less the mean of the others'. Among three or more, the others' own
// offsets from the median person are taken out first, so that one who reads high does not make the rest look low.
func offsets(images [][]ledger.Statement) map[question.PersonID][]stats.Residual {
	biases := map[question.PersonID]float64{}
	residuals := residualsGiven(images, biases)
	for round := 0; round < offsetRounds && len(residuals) > 2; round++ {
		for person, own := range residuals {
			var sum float64
			for _, residual := range own {
				sum += residual.Value
			}
			// Half a step keeps two people who check only each other from trading places for ever.
			biases[person] = (biases[person] + sum/float64(len(own))) / 2
		}
		median := stat.Quantile(0.5, stat.Empirical, slices.Sorted(maps.Values(biases)), nil)
		for person := range biases {
			biases[person] -= median
		}
		residuals = residualsGiven(images, biases)
	}
	return residuals
}

func residualsGiven(images [][]ledger.Statement, biases map[question.PersonID]float64) map[question.PersonID][]stats.Residual {
	residuals := map[question.PersonID][]stats.Residual{}
	for _, opinions := range images {
		var sum float64
		for _, opinion := range opinions {
			sum += opinion.Value - biases[opinion.Person]
		}
		for _, own := range opinions {
			others := (sum - own.Value + biases[own.Person]) / float64(len(opinions)-1)
			residuals[own.Person] = append(residuals[own.Person], stats.Residual{Value: own.Value - others, Weight: 1})
		}
	}
	return residuals
}
