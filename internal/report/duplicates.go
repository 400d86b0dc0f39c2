package report

import (
	"cmp"
	"context"
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/likeness"
	"labeler/internal/question"
)

// DuplicateGroup is some images that are nearly the same.
type DuplicateGroup struct {
	// Items has first the one that is best kept. It leaves out those that await an audit, and stops at a page's worth.
	Items            []Item
	Images, Reserved int
	// Leaks says that some are in the test set and some are not.
	Leaks bool
}

// DuplicatePage is some groups of near-duplicates, and what holds for all.
type DuplicatePage struct {
	Groups      []DuplicateGroup
	Next, Total int
	// Images counts those in any group, and LeakedTests the test images in the groups that leak.
	Images, LeakedTests, Searched int
	// Pending says that the first search has yet to end.
	Pending bool
}

type duplicateSearch struct {
	found *likeness.Duplicates
	err   error
}

// Duplicates lists groups from a position on. While images are being added, they may be those of an earlier search.
func (t *Tracker) Duplicates(ctx context.Context, from int, onlyLeaks bool) (DuplicatePage, error) {
	search, pending := t.duplicates.get(true, t.Likeness.Version(), func() duplicateSearch {
		// The search serves later requests too.
		found, err := t.Likeness.Duplicates(context.WithoutCancel(ctx))
		return duplicateSearch{found, err}
	})
	if search.found == nil || pending && !t.project.Catalog.Progress().Busy {
		return DuplicatePage{Pending: true}, search.err
	}
	page := DuplicatePage{Searched: search.found.Searched}
	// A group that has only one image to show, or none, comes last.
	var groups, hidden [][]question.ImageID
	for _, ids := range search.found.Groups {
		leaked := t.leakedTests(ids)
		page.Images += len(ids)
		page.LeakedTests += leaked
		switch {
		case onlyLeaks && leaked == 0:
		case len(t.bestFirst(ids)) > 1:
			groups = append(groups, ids)
		default:
			hidden = append(hidden, ids)
		}
	}
	groups = append(groups, hidden...)
	page.Total = len(groups)
	for at, listed := from, 0; at < len(groups) && listed < pageSize; at++ {
		ids := groups[at]
		items := t.bestFirst(ids)
		group := DuplicateGroup{Items: items[:min(len(items), pageSize)], Images: len(ids), Reserved: len(ids) - len(items), Leaks: t.leakedTests(ids) > 0}
		t.addPredictions(t.project.Model(), group.Items)
		page.Groups = append(page.Groups, group)
		listed += max(1, len(group.Items))
	}
	page.Next = min(from+len(page.Groups), page.Total)
	return page, nil
}

func (t *Tracker) leakedTests(group []question.ImageID) (leaked int) {
	t.project.ReadLedger(func(l *ledger.Ledger) { leaked = l.LeakedTests(group) })
	return leaked
}

// ExtraCopies lists the near-duplicates but the first of each group. It is never nil.
func (t *Tracker) ExtraCopies(ctx context.Context) ([]question.ImageID, error) {
	found, err := t.Likeness.Duplicates(ctx)
	if err != nil {
		return nil, err
	}
	extra := []question.ImageID{}
	for _, ids := range found.Groups {
		for i, item := range t.bestFirst(ids) {
			if i > 0 {
				extra = append(extra, item.Image.ID)
			}
		}
	}
	return extra, nil
}

// bestFirst leaves out the images that await an audit, since a labelled copy would give their answer away.
func (t *Tracker) bestFirst(ids []question.ImageID) (items []Item) {
	for _, id := range ids {
		image, _ := t.project.Catalog.Image(id)
		if item := t.unpredicted(image); !item.Reserved {
			items = append(items, item)
		}
	}
	worth := func(item Item) int {
		switch {
		case item.Label.Purpose == question.Test:
			return 3
		case item.Marks.SetAside:
			return 0
		case item.Label.Labels > 0:
			return 2
		}
		return 1
	}
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(worth(b)-worth(a), b.Image.Width*b.Image.Height-a.Image.Width*a.Image.Height)
	})
	return items
}
