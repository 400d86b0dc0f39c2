package e2e

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// In these tests a hare stands for an empty frame.
const ageUnlessHare = "--only-if=age:species!=hare"

func TestAQuestionIsAskedLearntAndPredictedOnlyWhereItApplies(t *testing.T) {
	s := serve(t, 90, speciesFlag, ageFlag, ageUnlessHare).withoutAudits()
	for range 30 {
		var next *task
		s.Admin.Post("/next?fresh=true", nil, &next)
		if _, guessed := next.Suggestion["age"]; guessed && next.Suggestion["species"] == "hare" {
			t.Errorf("the suggestion is %v", next.Suggestion)
		}
		answers := s.Answers(next.Image.FileName, "species", "age")
		if answers["species"] == "hare" {
			answers["age"] = 0
		}
		s.Admin.Say(next, answers)
	}
	table, err := csv.NewReader(strings.NewReader(s.Run("export", "--predictions"))).ReadAll()
	check(t, err)
	hares := map[string]int{}
	for _, row := range table[1:] {
		species, age, source := row[1], row[2], row[4]
		if (species == "hare") != (age == "") || source == "mixed" {
			t.Errorf("got the row %v", row)
		}
		if species == "hare" {
			hares[source]++
		}
	}
	if hares["human"] == 0 || hares["model"] == 0 {
		t.Errorf("the hares are %v", hares)
	}
}

func TestAConditionFollowsTheConsensus(t *testing.T) {
	s := serve(t, 1, speciesFlag, ageFlag, ageUnlessHare)
	a, b := s.Client("A"), s.Client("B")
	a.Say(a.Next(), object{"species": "fox", "age": 5})
	mistake := a.Act("correction", 1, object{"species": "hare"})
	s.Admin.ExpectCells("labels", "annotator species age", "A hare")
	if b.Next() != nil {
		t.Error("the age of a hare was asked")
	}
	a.TakeBack(mistake)
	s.Admin.ExpectCells("csv", "species age", "fox 5")

	a.TakeBack(a.TakeBack(a.Act("correction", 1, object{"species": "hare"})))
	s.Admin.Act("settle", 1, object{"species": "deer"})
	a.Say(a.Next(), object{"species": "deer", "age": 5})
	s.Admin.ExpectCells("csv", "species age", "deer 5")
	s.Admin.Act("settle", 1, object{"species": "hare"})
	s.Admin.ExpectCells("csv", "species age", "hare")

	s.Admin.Call("PATCH", "/questions/2", object{"only_if": object{}}, nil)
	s.Admin.ExpectCells("csv", "species age", "hare 5")
}

func TestATableMayFillTheCellsThatDoNotApply(t *testing.T) {
	s := serve(t, 1, speciesFlag, ageFlag, ageUnlessHare)
	s.Write("old.csv", fmt.Appendf(nil, "file_name,species,age\n%s,hare,0\n", s.Admin.Next().Image.FileName))
	if said := s.Run("import", "old.csv"); !strings.Contains(said, "age is left out") {
		t.Errorf("the import said %s", said)
	}
	if said := s.Run("import", "old.csv"); !strings.Contains(said, "Imported 0") {
		t.Errorf("the second import said %s", said)
	}
	if said, err := s.Try("serve", "photos", "--project=new.labeler", speciesFlag, ageFlag, "--only-if=age:species!=wolf"); err == nil || !strings.Contains(said+err.Error(), `no class "wolf"`) {
		t.Errorf("an unknown class gave %v: %s", err, said)
	}
}

func TestAConditionIsSetAndFollowedOnThePages(t *testing.T) {
	s := serve(t, 3, speciesFlag).withoutAudits()
	p := openLabelPage(t, newBrowser(t), s, "/questions")
	p.Click("#add")
	p.Click("[value=slider]")
	p.Fill("[name=name]", "age")
	p.Wait(`(select => (select.focus(), document.activeElement === select))(document.querySelector("[name=only_if]"))`)
	p.Press(kb.ArrowDown)
	p.Click("dialog .primary")
	p.WaitText("needs at least one class of species")
	p.Click(`dialog [type=checkbox][value="3"]`)
	p.Inspect("question-condition")
	p.Click("dialog .primary")
	p.WaitText("Only if species is not hare")

	p.Open("/label")
	hare := p.Answer("3")
	p.Wait(fmt.Sprintf(`document.querySelector("#file-name").textContent !== %q`, hare))
	fox := p.Answer("2")
	p.Press("7" + kb.Enter)
	p.ExpectColumn("age", map[string]string{hare: "", fox: "7"})

	// The answer is reopened, and its age then no longer applies.
	p.Ready()
	p.Press("<")
	p.Shows(fox)
	p.Press("3")
	p.ExpectColumn("age", map[string]string{hare: "", fox: ""})
	p.Ready()
	p.Press("<")
	p.Shows(fox)
	p.Wait(`document.querySelector(".slider-question").inert`)
	p.Inspect("label-condition")

	// An emptied slider would leave the old answer, so the gallery does not save it.
	s.Admin.Act("correction", 1, object{"species": "fox", "age": 9})
	p.Open("/gallery?question=2&label=present")
	p.Click(".tile")
	p.Fill(".viewer [type=number]", kb.Backspace)
	p.Wait(`!document.querySelector(".viewer form").checkValidity()`)
}
