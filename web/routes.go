package web

// addRoutes has a line for each file that serves something.
func (s *Server) addRoutes() {
	s.staticRoutes()
	s.signInRoutes()
	s.taskRoutes()
	s.workspaceRoutes()
	s.sequenceRoutes()
	s.leaseRoutes()
	s.actionRoutes()
	s.gridRoutes()
	s.statusRoutes()
	s.imageRoutes()
	s.videoRoutes()
	s.questionRoutes()
	s.classRoutes()
	s.settingsRoutes()
	s.peopleRoutes()
	s.fileRoutes()
	s.fieldRoutes()
	s.importRoutes()
	s.exportRoutes()
	s.predictRoutes()
	s.dashboardRoutes()
	s.galleryRoutes()
	s.reviewRoutes()
	s.demoRoutes()
}
