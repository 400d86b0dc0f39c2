package results

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"labeler/internal/chart"

	"labeler/internal/phrase"
	"labeler/internal/project"
	"labeler/internal/question"
	"labeler/internal/report"
	"labeler/internal/stats"
)

const (
	// With groups, the commonest maxCharted classes of a question get a chart each.
	maxCharted = 8
	// maxReportRows keeps a report readable. The CSV has every row.
	maxReportRows = 2000
	// maxConfused is how many classes the confusion matrix shows.
	maxConfused = 100
)

//go:embed report.html
var reportSource string

var reportTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"figure": figure, "percent": percent, "count": phrase.Count, "group": groupName,
}).Parse(reportSource))

// About is what a report says that is not in the project.
type About struct {
	Project, Version string
	Now              time.Time
}

type reportPage struct {
	About
	Query
	Go                                            string
	Notes                                         []string
	Images, Labelled, Audits, Tests, Unnameable   int
	Labels, People                                int
	Batches                                       []project.Batch
	Features                                      string
	FeaturesElsewhere, ExtraAudits, SecondOpinion bool
	Sections                                      []section
}

// section is one question's part of a report.
type section struct {
	report.Findings
	Rows   []Row
	More   int
	Charts []chart.Bars
	Curve  *chart.Lines
	Matrix matrix
}

// matrix has a row for each class that people gave, and a column for each that the model did.
type matrix struct {
	Classes []string
	Cells   [][]int
}

// WriteReport writes one page that needs no other file, with the results and how they were reached.
func (s *Study) WriteReport(ctx context.Context, w io.Writer, query Query, about About) error {
	table, err := s.Table(ctx, query)
	if err != nil {
		return err
	}
	findings, err := report.Stored(ctx, s.db, s.ledger, s.images, s.model.Design)
	if err != nil {
		return err
	}
	page := s.describe()
	page.About = about
	page.Query = Query{By: table.By, Per: table.Per}
	page.Notes = table.Notes
	questions, _ := query.questions(s.ledger.Questions())
	for _, q := range questions {
		own := *table
		own.Rows = slices.DeleteFunc(slices.Clone(table.Rows), func(row Row) bool { return row.Question != q.Name })
		part := section{Findings: findings[q.ID], Rows: own.Rows[:min(len(own.Rows), maxReportRows)], More: max(0, len(own.Rows)-maxReportRows)}
		part.Charts = own.charts()
		part.Curve = curveOf(part.Detail)
		part.Matrix = matrixOf(part.Detail)
		page.SecondOpinion = page.SecondOpinion || part.Agreement.Alpha != nil
		page.Sections = append(page.Sections, part)
	}
	return reportTemplate.Execute(w, page)
}

// describe counts the images on offer and their labels.
func (s *Study) describe() reportPage {
	page := reportPage{Go: runtime.Version(), Images: len(s.ids), Batches: project.CountBatches(s.ledger, s.images, s.model.Design.Batches)}
	page.Features, page.FeaturesElsewhere = s.images.FeatureSource()
	page.ExtraAudits = s.model.Design.HasRounds()
	people := map[question.PersonID]bool{}
	for _, id := range s.ids {
		label := s.ledger.Consensus(id)
		if label.Labels == 0 {
			continue
		}
		page.Labelled++
		page.Labels += label.Labels
		for _, statement := range s.ledger.Statements(id) {
			people[statement.Person] = true
		}
		if label.Unnameable {
			page.Unnameable++
		}
		switch label.Purpose {
		case question.Audit:
			page.Audits++
		case question.Test:
			page.Tests++
		}
	}
	page.People = len(people)
	return page
}

// charts draws a table of one question, its commonest classes first.
func (t *Table) charts() (charts []chart.Bars) {
	totals := map[string]float64{}
	var answers []string
	for _, row := range t.Rows {
		if _, seen := totals[row.Answer]; !seen {
			answers = append(answers, row.Answer)
		}
		totals[row.Answer] += cmp.Or(row.Estimate, &stats.Band{}).Value
	}
	slices.SortStableFunc(answers, func(a, b string) int { return cmp.Compare(totals[b], totals[a]) })
	most := maxCharted
	if len(t.By) == 0 {
		most = 1
	}
	for _, answer := range answers[:min(len(answers), most)] {
		if bars, err := t.Chart(ChartOptions{Answer: answer}); err == nil && len(bars.Bars) > 1 {
			charts = append(charts, bars)
		}
	}
	return charts
}

func curveOf(detail report.Detail) *chart.Lines {
	if len(detail.Curves) == 0 {
		return nil
	}
	lines := &chart.Lines{XLabel: "Labels learnt from", YLabel: "Root mean square error " + detail.Unit}
	scale := 1.0
	if detail.Metric == stats.ErrorRate {
		lines.YLabel = "Wrong answers (%)"
		scale = 100
	}
	for _, measured := range detail.Curves {
		curve := chart.Curve{Name: fmt.Sprintf("On %s images", measured.Source)}
		for _, point := range measured.Points {
			curve.X = append(curve.X, float64(point.Labels))
			curve.Y = append(curve.Y, scale*point.Value)
			curve.Low = append(curve.Low, scale*point.Low)
			curve.High = append(curve.High, scale*point.High)
		}
		lines.Curves = append(lines.Curves, curve)
	}
	return lines
}

func matrixOf(detail report.Detail) (m matrix) {
	used := map[question.ClassID]bool{}
	for _, cell := range detail.Confusion {
		used[cell.Label] = true
		used[cell.Predicted] = true
	}
	positions := map[question.ClassID]int{}
	for _, class := range detail.Classes {
		if used[class.ID] && len(m.Classes) < maxConfused {
			positions[class.ID] = len(m.Classes)
			m.Classes = append(m.Classes, class.Name)
		}
	}
	for range m.Classes {
		m.Cells = append(m.Cells, make([]int, len(m.Classes)))
	}
	for _, cell := range detail.Confusion {
		row, hasRow := positions[cell.Label]
		if column, hasColumn := positions[cell.Predicted]; hasRow && hasColumn {
			m.Cells[row][column] = cell.Images
		}
	}
	return m
}

// figure has four significant digits, or more if they come before the point.
func figure(value float64) string {
	if math.Abs(value) >= 1000 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Dinov2 reports whether the encoder is one that the DINOv2 paper describes.
func (p reportPage) Dinov2() bool {
	return !p.FeaturesElsewhere && strings.Contains(strings.ToLower(p.Features), "dinov2")
}
