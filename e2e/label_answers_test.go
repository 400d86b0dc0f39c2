package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

func testWholeLoop(t *testing.T, open opener) {
	s := serve(t, 12, speciesFlag, ageFlag)
	s.Admin.Call("PATCH", "/questions/2", object{"unit": "years", "instructions": "Judge by <b>size</b>."}, nil)
	s.Admin.Call("PUT", "/settings", object{"instructions": "One animal an image."}, nil)
	p := open(s, "/label")
	skipped := p.Answer(" ")
	junk := p.Answer("!")
	unsure := p.Answer(kb.Delete + "7" + kb.Enter)
	species, ages := map[string]string{junk: "", unsure: ""}, map[string]string{junk: "", unsure: "7"}
	var last string
	for i := range 10 {
		last = p.Ready()
		is := s.Truth[last]
		species[last], ages[last] = is.Species, fmt.Sprint(is.Age)
		if i == 8 {
			p.WaitText("Judge by <b>size</b>.")
			p.WaitText("One animal an image.")
			p.Wait(`document.querySelector(".slider .example") && document.querySelector(".classes img")`)
			p.Inspect("label")
			p.Press("?")
			p.Inspect("label-help")
			p.Press(kb.Escape)
		}
		if i%2 == 0 {
			p.Press(speciesKey(is.Species) + ages[last] + kb.Enter)
			continue
		}
		p.Click(".classes [role=option]:nth-child(" + speciesKey(is.Species) + ")")
		p.Fill(".amount", ages[last])
		p.Click("[data-command=save]")
	}
	if last != skipped {
		t.Errorf("the last image was %s, want the skipped %s", last, skipped)
	}
	p.WaitText("All done")
	p.Inspect("label-finished")

	s.Kill()
	s.Restart()
	p.ExpectColumn("species", species)
	p.ExpectColumn("age", ages)
	if rows := p.Exported(); rows[junk]["unnameable"] == rows[unsure]["unnameable"] {
		t.Errorf("unnameable is %v, and can't tell is %v", rows[junk], rows[unsure])
	}
}

func testNoImageUnseen(t *testing.T, open opener) {
	s := serve(t, 30, speciesFlag).withoutAudits()
	s.Client("annotator-1").Label(9, "species")
	p := open(s, "/label")
	for i, key := range []string{"2", "Enter", "!"} {
		p.Ready()
		p.Preloaded()
		// The browser's clock may lag a little, and would then take the first press for too early.
		now := time.Now().Add(50 * time.Millisecond)
		p.PressAt(key, now, false)
		p.PressAt(key, now.Add(80*time.Millisecond), false)
		next := p.Ready()
		for range 3 {
			p.PressAt(key, time.Now(), true)
		}
		p.Expect("#file-name", next)
		p.Wait(`document.querySelector(".question .badge").textContent`)
		if labels := len(p.Exported()); labels != 9+i+1 {
			t.Fatalf("after %q there are %d labels, want %d", key, labels, 9+i+1)
		}
	}
}

func testSliders(t *testing.T, open opener) {
	p := open(serve(t, 10, "--slider=mass=0:2000").withoutAudits(), "/label")
	zero := p.Answer(kb.Enter)
	p.Expect("#problem", "mass: Give a number from 0 to 2000.")
	p.Press("2001" + kb.Enter)
	p.Expect("#problem", "mass: Give a number from 0 to 2000.")
	p.Fill(".amount", "1,250"+kb.Enter)
	p.Expect("#problem", "mass: Write 1,250 as 1250 or 1.250.")
	p.ExpectColumn("mass", map[string]string{})
	p.Press(kb.Escape + kb.Home + kb.Enter)

	comma := p.Answer("12,5" + kb.Enter)
	stepped := p.Answer(kb.End + kb.ArrowLeft + kb.Enter)
	p.ExpectColumn("mass", map[string]string{zero: "0", comma: "12.5", stepped: "1990", p.Answer(".5\r"): "0.5"})

	p.Reload()
	p.Answer("<<<<")
	p.Shows(zero)
	p.Expect(".amount", "0")
	p.Wait(`document.querySelector(".slider [type=range]:not(.unset)").value === "0"`)
}

func testManyClasses(t *testing.T, open opener) {
	names := []string{"skip", "undo", "4x4", "<b>", "Éland", "red deer", "deer"}
	for len(names) < 81 {
		names = append(names, fmt.Sprint("kind-", len(names)+1))
	}
	p := open(serve(t, 12, "--classes=species="+strings.Join(names, ",")), "/label")
	want := map[string]string{}
	for keys, class := range map[string]string{
		"0": "kind-10", "skip\r": "skip", "/4x\r": "4x4", "/<b\r": "<b>", "eland\r": "Éland", "deer\r": "deer", "kind 81\r": "kind-81",
	} {
		want[p.Answer(keys)] = class
	}

	typo := p.Answer("badgr" + kb.Enter)
	p.Expect("#file-name", typo)
	p.Inspect("label-search")
	p.Press(kb.Backspace + "er")
	p.Press(kb.Enter, kb.ModifierShift)
	p.Wait(fmt.Sprintf(`document.querySelector("#file-name").textContent !== %q`, typo))
	want[typo], want[p.Answer("badg\r")] = "badger", "badger"
	p.ExpectColumn("species", want)
}

func testRenameAndMerge(t *testing.T, open opener) {
	s := serve(t, 12, speciesFlag)
	p := open(s, "/label")
	// The page asks for the questions again after a few seconds, and must not hear of the changes below.
	evaluate[bool](p.browser, `fetch("/api/v1/workspace").then(first => {
		const {fetch} = window;
		window.fetch = async (url, init) => url.endsWith("/workspace") ? first.clone() : fetch(url, init);
		return true;
	})`)
	before := p.Answer("3")
	p.Ready()
	p.Exported()
	s.Admin.Call("PATCH", "/questions/1/classes/1", object{"name": "roe"}, nil)
	s.Admin.Call("PATCH", "/questions/1/classes/2", object{"name": "deer"}, nil)
	s.Admin.Post("/questions/1/classes/3/merge", object{"into": 2}, nil)
	// The page still lists deer, fox and hare, and "deer" now names another class.
	p.ExpectColumn("species", map[string]string{before: "deer", p.Answer("deer\r"): "roe"})
}

func testUndoAndCorrections(t *testing.T, open opener) {
	s := serve(t, 12, ageFlag).withoutAudits()
	p := open(s, "/label")
	first, slip := p.Answer("5\r"), p.Answer("59\r")
	p.Ready()
	p.Undo()
	p.Shows(slip)
	p.Expect(".amount", "59")
	p.ExpectColumn("age", map[string]string{first: "5"})
	p.Redo()
	p.WaitText("Redone")
	p.ExpectColumn("age", map[string]string{first: "5", slip: "59"})

	p.Reload()
	p.Ready()
	p.Undo()
	p.Shows(slip)
	p.Press("9\r")
	p.ExpectColumn("age", map[string]string{first: "5", slip: "9"})

	// An undo first takes back what was changed on this image.
	current := p.Ready()
	p.Click("#strip button:last-child")
	p.Shows(first)
	p.Inspect("label-correcting")
	p.Press("44")
	p.Undo()
	p.Wait(`document.querySelector(".amount").value !== "44"`)
	p.Fill(".amount", "6\r")
	p.Shows(current)
	p.ExpectColumn("age", map[string]string{first: "6", slip: "9"})
	p.Expect("#total", "2 images")

	other := s.Client("annotator-1")
	task := other.Next()
	other.Post("/labels", object{"lease": task.Lease, "answers": object{"age": 30}, "next": false}, nil)
	p.Open(fmt.Sprint("/label?image=", task.Image.ID))
	p.Shows(task.Image.FileName)
	p.Expect(".amount", "30")
	p.Press("20\r")
	p.ExpectColumn("age", map[string]string{first: "6", slip: "9", task.Image.FileName: "20"})
}

func testSuggestions(t *testing.T, open opener) {
	s := serve(t, 60, speciesFlag)
	s.Client("annotator-1").Label(20, "species")
	p := open(s, "/label")
	seen, place := map[string]bool{}, ""
	for range 6 {
		fileName := p.Ready()
		origin, want := p.Text(".question .badge"), s.Truth[fileName].Species
		seen[origin] = true
		now := evaluate[string](p.browser, `JSON.stringify([".classes", ".primary", "#viewer"].map(s => document.querySelector(s).getBoundingClientRect()))`)
		if place != "" && now != place {
			t.Errorf("the controls moved from %s to %s", place, now)
		}
		place = now
		p.Press(kb.Enter)
		if origin == "no suggestion" {
			p.Expect("#problem", "species: Choose a class.")
			p.Expect(".runners-up", "")
			p.Press(speciesKey(want))
		}
		if got := p.Exported()[fileName]["species"]; got != want {
			t.Errorf("%s (%s) was saved as %q, want %s", fileName, origin, got, want)
		}
	}
	if !seen["no suggestion"] || !seen["suggested"] {
		t.Errorf("six images gave only %v", seen)
	}

	s.withoutAudits().Admin.Call("PATCH", "/questions/1", object{"no_suggestions": true}, nil)
	for range 3 {
		p.Answer(" ")
	}
	p.Answer(kb.Enter)
	p.Expect("#problem", "species: Choose a class.")
}

func testCrowdedPanel(t *testing.T, open opener) {
	s := serve(t, 5, "--classes=species=deer,fox,hare,boar,lynx", ageFlag, poseFlag)
	s.Admin.Call("PATCH", "/questions/1", object{"instructions": "Name the nearest animal.\nIgnore birds."}, nil)
	p := open(s, "/label")
	p.Resize(1280, 640)
	p.Ready()
	overhang := evaluate[float64](p.browser, `document.querySelector(".classes > :last-child").getBoundingClientRect().bottom -
		document.querySelector(".slider-question").getBoundingClientRect().top`)
	if overhang > 0 {
		t.Errorf("the classes reach %v px into the next question", overhang)
	}
}

func testPhonePanel(t *testing.T, open opener) {
	s := serve(t, 5, "--classes=species=deer,fox,hare,boar,lynx,wolf,bear,elk", ageFlag)
	p := open(s, "/label")
	p.Resize(360, 740)
	p.Open("/label")
	p.Ready()
	for _, part := range []string{"#questions h2", ".classes > :first-child"} {
		p.Wait(`(() => {
			const part = document.querySelector("` + part + `").getBoundingClientRect();
			const panel = document.querySelector("#questions").getBoundingClientRect();
			return part.top >= panel.top && part.bottom <= panel.bottom;
		})()`)
	}
}
