package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestThePageStoresEachPersonsLastWord(t *testing.T) {
	shared := newBrowser(t)
	for name, run := range map[string]func(*testing.T, opener){
		"own answers": testOwnAnswers, "two tabs": testTwoTabs, "a reopened screen": testReopenedScreen, "an added tag": testAddedTag,
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(s *server, path string) *labelPage { return openLabelPage(t, shared, s, path) })
		})
	}
}

func testOwnAnswers(t *testing.T, open opener) {
	s := serve(t, 1, speciesFlag)
	a := s.Client("A")
	a.Say(a.Next(), object{"species": "fox"})
	s.Admin.Post("/questions", object{"name": "age", "kind": "slider", "max": 60}, nil)
	p := open(s, "/label")
	p.Answer("7" + kb.Enter)
	p.Exported()
	s.Admin.ExpectCells("labels", "annotator species age", "A fox", "admin 7")

	// A correction, even after a reload, leaves A's answer alone too.
	p.Reload()
	p.Wait(`document.querySelector("#strip button")`)
	p.Click("#strip button")
	p.Ready()
	p.Fill(".slider .amount", "9")
	p.Press(kb.Enter)
	p.Exported()
	s.Admin.ExpectCells("labels", "annotator species age", "A fox", "admin 9")

	// A ruling covers what was changed, and not the median that was on show.
	a.Act("correction", 1, object{"age": 20})
	p.Open("/label?image=1")
	p.Answer("1" + kb.Enter)
	p.Exported()
	s.Admin.ExpectCells("labels", "annotator species age settled", "admin 9 false", "A fox 20 false", "admin deer true")
}

func testTwoTabs(t *testing.T, open opener) {
	s := serve(t, 4, speciesFlag).withoutAudits()
	s.Admin.Act("correction", 1, object{"species": "deer"})
	first := open(s, "/label?image=1")
	first.Ready()
	second := &labelPage{first.NewTab(), s}
	second.Open("/label?image=1")
	second.Ready()

	s.Kill()
	first.Press("2")
	second.Wait(`document.querySelector("#saving").textContent !== "Saved"`)
	// The first tab is gone when the server returns, so its older answer is still waiting when the newer is sent.
	first.Visit("about:blank")
	second.Press("3")
	second.WaitText("Not saved: 2 labels")
	s.Restart()
	second.Exported()
	first.Open("/label")
	first.Exported()
	s.Admin.ExpectCells("csv", "species", "hare")
}

func testReopenedScreen(t *testing.T, open opener) {
	s := serve(t, 180, speciesFlag)
	s.Client("annotator-1").Label(30, "species")
	p := open(s, "/grid")
	screen := p.Screen()
	p.Press(kb.Enter)
	p.Ready()
	labelled := len(p.Exported())
	p.Click("#strip button")
	p.Wait(fmt.Sprintf(`document.querySelector(".tile img").alt === %q`, screen[0]))
	p.Ready()
	p.Press(" ", kb.ModifierShift)
	p.Press(kb.Enter)
	p.Wait(`document.querySelector("#detour").hidden`)
	if rows := p.Exported(); rows[screen[0]] != nil || len(rows) != labelled-1 {
		t.Errorf("%d of %d rows are left, and the skipped image has %v", len(rows), labelled, rows[screen[0]])
	}
	p.Undo()
	p.WaitText("Correction undone")
	if rows := len(p.Exported()); rows != labelled {
		t.Errorf("the undo left %d rows, want %d", rows, labelled)
	}
}

func testAddedTag(t *testing.T, open opener) {
	s := serve(t, 1, "--tags=doing=feeding,walking", ageFlag, "--only-if=age:doing=walking")
	a := s.Client("A")
	a.Say(a.Next(), object{"doing": []string{"feeding"}})
	s.Admin.Post("/questions/2/classes", object{"name": "resting"}, nil)
	p := open(s, "/label")
	p.Answer(kb.Enter)
	p.Exported()
	s.Admin.ExpectCells("labels", "annotator doing age", "A feeding", "admin feeding")
	if a.Next() != nil {
		t.Error("the image is still open")
	}
}
