package web

import "context"

type duplicatesQuery struct {
	Leaks bool `query:"leaks" doc:"Only the groups with images both in and outside the test set."`
	From  int  `query:"from" minimum:"0"`
}

type duplicateGroup struct {
	Items    []itemBody `json:"items" doc:"Up to 60, the one that is best kept first."`
	Images   int        `json:"images"`
	Reserved int        `json:"reserved,omitempty" doc:"How many of them await an audit, and are not listed."`
	Leaks    bool       `json:"leaks,omitempty"`
}

type duplicatesPage struct {
	Groups      []duplicateGroup `json:"groups" nullable:"false"`
	Next        int              `json:"next" doc:"Pass this as from to go on."`
	Total       int              `json:"total" doc:"The number of groups."`
	Images      int              `json:"images" doc:"The images in any group."`
	LeakedTests int              `json:"leaked_tests" doc:"The test images that have a near-copy outside the test set."`
	Searched    int              `json:"searched" doc:"The images that had features."`
	Pending     bool             `json:"pending,omitempty" doc:"The search goes on: ask again."`
}

func (s *Server) listDuplicates(ctx context.Context, in *duplicatesQuery) (*reply[duplicatesPage], error) {
	found, err := s.progress.Duplicates(ctx, in.From, in.Leaks)
	page := duplicatesPage{
		Groups: make([]duplicateGroup, len(found.Groups)), Next: found.Next, Total: found.Total,
		Images: found.Images, LeakedTests: found.LeakedTests, Searched: found.Searched, Pending: found.Pending,
	}
	for i, group := range found.Groups {
		page.Groups[i] = duplicateGroup{s.itemsJSON(group.Items), group.Images, group.Reserved, group.Leaks}
	}
	return respond(page, err)
}
