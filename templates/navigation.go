package templates

import "slices"

// workStage is one part of the work. Its link leads to the first of its pages.
type workStage struct {
	name  string
	pages []link
}

type link struct {
	path, text string
	// current is the value of aria-current, or empty for a link that leads elsewhere.
	current string
}

// labelStage is the only stage that annotators see.
var labelStage = workStage{"Label", []link{{path: "/label", text: "One by one"}, {path: "/grid", text: "Grid"}}}

// work lists the stages in the order in which people go through them.
var work = []workStage{
	{"Set up", []link{
		{path: "/questions", text: "Questions"},
		{path: "/files", text: "Files"},
		{path: "/import", text: "Import"},
		{path: "/team", text: "Team"},
	}},
	labelStage,
	{"Check", []link{
		{path: "/dashboard", text: "Dashboard"},
		{path: "/gallery", text: "Gallery"},
		{path: "/review", text: "Review"},
		{path: "/videos", text: "Videos"},
	}},
	{"Results", []link{{path: "/results", text: "Results"}}},
	{"Export", []link{{path: "/export", text: "Export"}}},
}

// pagesOf returns those pages of a stage that this project has a use for.
func (f Frame) pagesOf(s workStage) (pages []link) {
	for _, page := range s.pages {
		if page.path == "/questions" && (!f.HasQuestions && f.Path != page.path || f.Path == "/setup") {
			page.path = "/setup"
		}
		if page.path == f.Path {
			page.current = "page"
		}
		if page.path != "/videos" || f.HasVideos || page.isCurrent() {
			pages = append(pages, page)
		}
	}
	return pages
}

func (l link) isCurrent() bool { return l.current != "" }

func (f Frame) stages() (stages []link) {
	for _, s := range work {
		pages := f.pagesOf(s)
		first := link{path: pages[0].path, text: s.name}
		if slices.ContainsFunc(pages, link.isCurrent) {
			first.current = "step"
		}
		stages = append(stages, first)
	}
	return stages
}

// pagesOfStage returns the present page and those beside it.
func (f Frame) pagesOfStage() []link {
	for _, s := range work {
		if pages := f.pagesOf(s); slices.ContainsFunc(pages, link.isCurrent) {
			return pages
		}
	}
	return nil
}
