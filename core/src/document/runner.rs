//! Visits the selected pages of a workspace in parallel, each with the site that builds it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{IncludeResolver, IncludeTree, may_have_includes};
use crate::diagnostic::{Error, Result};
use crate::text::Location;
use crate::workspace::{InputFile, Site, Workspace};

/// The results of [`visit_pages`], with a context `C` for each site and a result `T` for each page.
pub(crate) struct WorkspaceResults<C, T> {
    /// The sites that had a page to visit.
    pub sites: Vec<SiteResults<C, T>>,
    /// The markers that delimit included ranges. No edit may change them.
    pub include_markers: Vec<Location>,
    pub errors: Vec<Error>,
}

/// The results for one site.
pub(crate) struct SiteResults<C, T> {
    pub site: Arc<Site>,
    /// The value that `build_context` returned for `site`.
    pub context: C,
    pub page_results: Vec<T>,
}

impl<C, T> WorkspaceResults<C, T> {
    /// Removes the page results of all sites, and returns them.
    pub(crate) fn take_page_results(&mut self) -> impl Iterator<Item = T> {
        self.sites.drain(..).flat_map(|site| site.page_results)
    }
}

/// The state of one site while its pages are visited.
struct SiteRun<'a, C, T> {
    site: &'a Arc<Site>,
    /// `None` until the site has a page to visit.
    context: Option<Result<C>>,
    visited_pages: Vec<VisitedPage<T>>,
}

/// The visitor's result for a page, and the parts of its include tree that are still needed.
struct VisitedPage<T> {
    result: T,
    included_files: Vec<IncludedPath>,
    include_markers: Vec<Location>,
    errors: Vec<Error>,
}

struct IncludedPath {
    path: PathBuf,
    is_entire_file: bool,
}

/// How the pages of a workspace include one file.
struct IncludeUsage {
    /// The index of the first site that includes the file.
    site_index: usize,
    /// Whether any page includes the entire file.
    is_entire_file: bool,
}

/// Calls `visit_page` for each selected page, with the result of `build_context` for its site.
///
/// An unpublished file, such as a README, is parsed as the site that includes it parses it. It is
/// also visited as a page of its own, unless some page includes all of it.
pub(crate) fn visit_pages<C: Send + Sync, T: Send>(
    workspace: &Workspace,
    build_context: impl Fn(&Arc<Site>) -> Result<C> + Sync,
    visit_page: impl Fn(&C, &IncludeTree) -> T + Sync,
) -> WorkspaceResults<C, T> {
    let mut runs: Vec<SiteRun<'_, C, T>> = workspace.sites.iter().map(SiteRun::new).collect();
    runs.par_iter_mut().with_max_len(1).for_each(|run| {
        let pages = select_pages(workspace, run.site, true);
        run.visit_batch(workspace, &pages, &build_context, &visit_page);
    });
    let unpublished_pages = assign_unpublished_pages(workspace, &runs);
    runs.par_iter_mut().zip(unpublished_pages).for_each(|(run, pages)| {
        run.visit_batch(workspace, &pages, &build_context, &visit_page);
    });

    let mut results = WorkspaceResults {
        sites: Vec::new(),
        include_markers: Vec::new(),
        errors: workspace.errors.clone(),
    };
    for run in runs {
        run.append_results(workspace, &mut results);
    }
    Error::sort_and_dedup(&mut results.errors);
    results
}

/// Records which pages include a selected file, so that later visits of `workspace` read only those.
/// An editor, which checks one file on each keystroke, would otherwise search every page each time.
pub fn record_includers(workspace: &mut Workspace) {
    let mut results = visit_pages(
        workspace,
        |_| Ok(()),
        |(), tree| {
            let is_includer = tree
                .nodes
                .iter()
                .skip(1)
                .any(|node| workspace.is_path_selected(node.document.path()));
            is_includer.then(|| tree.page_path.clone())
        },
    );
    workspace.known_includers = Some(results.take_page_results().flatten().collect());
}

/// Returns, for each site, the unpublished files that it must visit.
fn assign_unpublished_pages<'a, C, T>(
    workspace: &'a Workspace,
    runs: &[SiteRun<'_, C, T>],
) -> Vec<Vec<&'a InputFile>> {
    let mut usage_by_path = FxHashMap::<&PathBuf, IncludeUsage>::default();
    for (site_index, run) in runs.iter().enumerate() {
        for included in run.visited_pages.iter().flat_map(|page| &page.included_files) {
            let first_usage = IncludeUsage { site_index, is_entire_file: false };
            let usage = usage_by_path.entry(&included.path).or_insert(first_usage);
            usage.is_entire_file |= included.is_entire_file;
        }
    }
    let mut pages_by_site = vec![Vec::new(); workspace.sites.len()];
    for (site_index, site) in workspace.sites.iter().enumerate() {
        for page in select_pages(workspace, site, false) {
            match usage_by_path.get(&page.path) {
                Some(usage) if usage.is_entire_file => {}
                Some(usage) => pages_by_site[usage.site_index].push(page),
                None => pages_by_site[site_index].push(page),
            }
        }
    }
    pages_by_site
}

/// Returns the published or unpublished pages of `site` that are selected or may include a selected file.
fn select_pages<'a>(
    workspace: &Workspace,
    site: &'a Site,
    is_published: bool,
) -> Vec<&'a InputFile> {
    let pages: Vec<&InputFile> =
        site.iter_files_in_scope().filter(|page| page.is_published == is_published).collect();
    if workspace.is_site_selected(site) {
        return pages;
    }
    if let Some(includers) = &workspace.known_includers {
        let is_includer =
            |page: &InputFile| !includers.is_empty() && includers.contains(&page.path);
        return pages
            .into_iter()
            .filter(|page| workspace.is_path_selected(&page.path) || is_includer(page))
            .collect();
    }
    let is_markup_only = workspace.has_only_markup_selected();
    pages
        .into_par_iter()
        .filter(|page| {
            workspace.is_path_selected(&page.path)
                || may_have_includes(&*workspace.system, site, page, is_markup_only)
        })
        .collect()
}

impl<'a, C: Send + Sync, T: Send> SiteRun<'a, C, T> {
    fn new(site: &'a Arc<Site>) -> Self {
        Self { site, context: None, visited_pages: Vec::new() }
    }

    fn visit_batch(
        &mut self,
        workspace: &Workspace,
        pages: &[&InputFile],
        build_context: &(impl Fn(&Arc<Site>) -> Result<C> + Sync),
        visit_page: &(impl Fn(&C, &IncludeTree) -> T + Sync),
    ) {
        if pages.is_empty() {
            return;
        }
        let site = self.site;
        let resolver = IncludeResolver::new(&*workspace.system, site);
        let is_site_selected = workspace.is_site_selected(site);
        let is_selected = |path: &Path| is_site_selected || workspace.is_path_selected(path);
        let Ok(context) = &*self.context.get_or_insert_with(|| build_context(site)) else { return };
        self.visited_pages.par_extend(pages.par_iter().with_max_len(1).map(|page| {
            let tree = resolver.build_tree_with_selection(page, &is_selected);
            VisitedPage::new(visit_page(context, &tree), tree)
        }));
    }

    fn append_results(self, workspace: &Workspace, results: &mut WorkspaceResults<C, T>) {
        match self.context {
            Some(Ok(context)) => {
                let mut page_results = Vec::new();
                for mut page in self.visited_pages {
                    results.include_markers.append(&mut page.include_markers);
                    results.errors.append(&mut page.errors);
                    page_results.push(page.result);
                }
                results.sites.push(SiteResults { site: self.site.clone(), context, page_results });
            }
            // An error in a site that was only searched for includes does not fail the run.
            Some(Err(error)) if workspace.is_site_active(self.site) => results.errors.push(error),
            _ => {}
        }
    }
}

impl<T> VisitedPage<T> {
    fn new(result: T, tree: IncludeTree) -> Self {
        let mut included_files = Vec::new();
        for node in tree.nodes.iter().skip(1).filter(|node| node.is_first_visit) {
            let path = node.document.path().to_owned();
            included_files
                .push(IncludedPath { path, is_entire_file: node.document.is_entire_file() });
        }
        Self { result, included_files, include_markers: tree.include_markers, errors: tree.errors }
    }
}
