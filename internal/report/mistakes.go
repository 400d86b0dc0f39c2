package report

import (
	"slices"
	"weak"

	"labeler/internal/ledger"
	"labeler/internal/project"
	"labeler/internal/question"
)

// Mistakes lists the labels that the model, taught all the others, finds hardest to believe.
type Mistakes struct {
	// Items are the first page, likeliest first. Their Prediction is the model's without that label.
	Items []Item
	Total int
	// Pending says that a newer list is being worked out.
	Pending bool
}

// Mistakes returns a question's likely mistakes on which no admin has ruled. Audit and
// test labels are not among them: correcting only those that the model disputes would flatter the curve.
func (t *Tracker) Mistakes(id question.QuestionID) (Mistakes, error) {
	q, err := t.question(id)
	if err != nil {
		return Mistakes{}, err
	}
	model := t.project.Model()
	// A model that has been replaced must not stay in memory for this.
	suspects, pending := t.mistakes.get(id, weak.Make(model), func() []project.Suspect { return model.Suspects(q) })
	mistakes := Mistakes{Pending: pending}
	var open []project.Suspect
	for batch := range slices.Chunk(suspects, ledgerBatch) {
		t.readBatch(func(l *ledger.Ledger) {
			for _, s := range batch {
				if l.Consensus(s.Image).Equal(s.Given) && !ruledOn(l, s.Image, id) {
					open = append(open, s)
				}
			}
		})
	}
	mistakes.Total = len(open)
	for _, s := range open[:min(len(open), pageSize)] {
		image, _ := t.project.Catalog.Image(s.Image)
		mistakes.Items = append(mistakes.Items, Item{Image: image, Label: t.consensus(s.Image), Prediction: s.Prediction})
	}
	return mistakes, nil
}
