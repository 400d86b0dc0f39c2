package model

import (
	"cmp"
	"slices"
	"strings"

	"labeler/internal/al"
	"labeler/internal/question"
)

// Auto names the default strategy, and the model that it uses.
const Auto = "auto"

const (
	defaultReferenceSize = 1024
	maxPower             = 8
)

// The values of Options.Model and Options.Reference.
var (
	ModelNames     = []string{Auto, "rbf", "linear", "lsr"}
	ReferenceNames = []string{"random", "centroids", "all"}
)

// Options says how to Fit. Its zero value is the default.
type Options struct {
	// Strategy is one of Strategies.
	Strategy string
	// Model is one of ModelNames. By default the auto strategy has its own, and the others have the papers' "rbf".
	Model string
	// Power is the P of EMOC's loss |Δμ|^P; by default 1.
	Power float64
	// Reference is one of ReferenceNames: the images over which EMOC averages. By default they are a random subset.
	Reference string
	// ReferenceSize is the size of that subset, or the number of centroids; by default 1,024.
	ReferenceSize int

	// Limits is for measuring what the approximations cost.
	Limits Limits

	// Seed breaks ties and draws subsets.
	Seed uint64
	// Reserved marks rows that are never chosen. It may be nil. Fit calls it, and so does Choose.
	Reserved func(row int) bool
	// Previous, if not nil, is the snapshot of the model that this one replaces, over the same pool or a smaller one.
	Previous *Snapshot
	// PredictOnly spares the work that only Choose needs. Choose then returns nothing.
	PredictOnly bool
}

// Strategies lists the names of the strategies, the default first.
func Strategies() []string {
	var names []string
	for _, method := range al.Methods {
		names = append(names, method.Name)
	}
	return names
}

// Check reports why the options are wrong, or cannot serve the questions.
func (o Options) Check(questions question.Questions) error {
	o = o.withDefaults()
	if err := cmp.Or(oneOf("strategy", o.Strategy, Strategies()), oneOf("learner", o.Model, ModelNames), oneOf("reference", o.Reference, ReferenceNames)); err != nil {
		return err
	}
	if within := o.Power > 0 && o.Power <= maxPower; !within {
		return question.Invalidf("power", "it must be above 0 and at most %d", maxPower)
	}
	if o.ReferenceSize < 0 {
		return question.Invalidf("reference-size", "it must be positive")
	}
	for _, q := range questions {
		if headKinds[q.Kind].newHead == nil {
			return question.Invalidf(q.Name, "a question of the kind %q cannot be learnt", q.Kind)
		}
		if o.method().ClassesOnly && !headKinds[q.Kind].goal.Classes {
			return question.Invalidf("strategy", "%s chooses only for classes, and %s is not a classes question", o.Strategy, q.Name)
		}
	}
	return nil
}

func oneOf(field, name string, names []string) error {
	if slices.Contains(names, name) {
		return nil
	}
	return question.Invalidf(field, "there is no %q; choose from %s", name, strings.Join(names, ", "))
}

func (o Options) withDefaults() Options {
	o.Strategy = cmp.Or(o.Strategy, Auto)
	if o.Strategy == Auto {
		o.Model = cmp.Or(o.Model, Auto)
	}
	o.Model = cmp.Or(o.Model, "rbf")
	o.Power = cmp.Or(o.Power, 1)
	o.Reference = cmp.Or(o.Reference, ReferenceNames[0])
	o.ReferenceSize = cmp.Or(o.ReferenceSize, defaultReferenceSize)
	if o.Reserved == nil {
		o.Reserved = func(int) bool { return false }
	}
	return o
}

// readsNames leaves out the papers' models, and pknn, which counts the targets that the process holds.
func (o Options) readsNames() bool { return o.Model == Auto && o.Strategy != "pknn" }

func (o Options) method() al.Method { return al.Methods[slices.Index(Strategies(), o.Strategy)] }

func (o Options) reference() al.Reference {
	if o.Reference == "all" {
		return al.Reference{}
	}
	return al.Reference{Size: o.ReferenceSize, Centroids: o.Reference == "centroids"}
}
