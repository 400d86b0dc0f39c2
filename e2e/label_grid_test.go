package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// Screen answers single images truly until a grid screen comes, and returns its file names.
func (p *labelPage) Screen() []string {
	p.t.Helper()
	for {
		fileName := p.Ready()
		if evaluate[bool](p.browser, `document.querySelector("#labelling").dataset.state === "grid"`) {
			return evaluate[[]string](p.browser, `[...document.querySelectorAll(".tile img")].map(picture => picture.alt)`)
		}
		p.Press(speciesKey(p.s.Truth[fileName].Species))
	}
}

func testGrid(t *testing.T, open opener) {
	s := serve(t, 180, speciesFlag)
	s.Client("annotator-1").Label(30, "species")
	p := open(s, "/grid")
	screen := p.Screen()
	class, before := p.Text("#screen-class"), len(p.Exported())
	if len(screen) < 30 || len(screen) > 48 {
		t.Fatalf("the screen has %d images", len(screen))
	}
	other := speciesNames[(slices.Index(speciesNames, class)+1)%3]

	p.Click("#tile-1")
	p.Press(kb.Enter)
	p.Expect("#problem", "Choose a class for the selection.")
	p.Press(kb.ArrowRight + " " + other + kb.Enter + kb.ArrowRight + "!" + kb.ArrowRight)
	p.Press(" ", kb.ModifierShift)
	p.Inspect("grid")
	p.Press("+")
	p.Wait(fmt.Sprintf(`document.querySelector("#viewer canvas").ariaLabel === %q`, screen[4]))
	p.Press(kb.Escape + kb.Enter)

	want := map[string]string{}
	for _, fileName := range screen {
		want[fileName] = class
	}
	want[screen[1]], want[screen[2]], want[screen[3]] = other, other, ""
	delete(want, screen[4])
	expectScreen := func() {
		t.Helper()
		rows := p.Exported()
		for fileName, species := range want {
			if row, ok := rows[fileName]; !ok || row["species"] != species {
				t.Errorf("%s is %v, want %q", fileName, row, species)
			}
		}
		if len(rows) != before+len(want) {
			t.Errorf("there are %d rows, want %d", len(rows), before+len(want))
		}
	}
	expectScreen()

	p.Reload()
	p.Ready()
	p.Undo()
	p.WaitText("Undone")
	if rows := len(p.Exported()); rows != before {
		t.Errorf("one undo left %d rows, want %d", rows, before)
	}
	p.Expect("#screen-class", class)
	p.Answer(kb.Enter)
	expectScreen()
}
