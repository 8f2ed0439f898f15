//! Resolves the includes of a page into an [`IncludeTree`].

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Document;
use super::include_range::IncludedFile;
use super::include_tree::{IncludeNode, IncludeNodeKey, IncludeTree};
use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, Error, Result, Rule};
use crate::limits::MAX_INCLUDE_DEPTH;
use crate::markup::pragma::{Features, Suppressions};
use crate::markup::{Dialect, Format, Include, NameSet, ReferenceName, SyntaxOptions};
use crate::system::System;
use crate::text::{Location, SourceFile, Span, paths};
use crate::workspace::{GeneratorConfig, InputFile, Site, read_site_source};

/// mdBook ignores includes that are nested deeper than this.
pub(super) const MAX_MDBOOK_INCLUDE_DEPTH: usize = 10;

/// The inputs that determine a parsed document.
#[derive(Clone, PartialEq, Eq, Hash)]
struct DocumentKey {
    path: PathBuf,
    spans: Vec<Span>,
    format: Format,
    outer_names: NameSet,
}

/// A path, and the encoding that its include declares.
type FileKey = (PathBuf, Option<String>);

/// Builds the include trees of one site. It parses an included file once, however many pages include it.
pub struct IncludeResolver<'a> {
    system: &'a dyn System,
    site: &'a Site,
    syntax: SyntaxOptions,
    /// A value is `None` if the file does not exist.
    files: Cache<FileKey, Option<Result<Arc<IncludedFile>>>>,
    documents: Cache<DocumentKey, Result<Arc<Document>>>,
    visited_nodes: Cache<IncludeNodeKey, Arc<AtomicBool>>,
}

impl<'a> IncludeResolver<'a> {
    /// Creates a resolver that parses files with the syntax options of `site`.
    pub fn new(system: &'a dyn System, site: &'a Site) -> Self {
        Self::with_syntax(system, site, site.syntax.clone())
    }

    /// Creates a resolver that parses files with `syntax`.
    pub fn with_syntax(system: &'a dyn System, site: &'a Site, syntax: SyntaxOptions) -> Self {
        Self {
            system,
            site,
            syntax,
            files: Cache::default(),
            documents: Cache::default(),
            visited_nodes: Cache::default(),
        }
    }

    /// Parses `page` and every file that it includes.
    pub fn build_tree(&self, page: &InputFile) -> IncludeTree {
        self.build_tree_with_selection(page, &|_| true)
    }

    /// Like [`Self::build_tree`], but reports problems only for the paths that `is_selected` accepts.
    pub(super) fn build_tree_with_selection(
        &self,
        page: &InputFile,
        is_selected: &dyn Fn(&Path) -> bool,
    ) -> IncludeTree {
        let mut tree = IncludeTree {
            page_path: page.path.clone(),
            is_content_page: self.site.is_content_page(page),
            ..IncludeTree::default()
        };
        let source = read_site_source(self.system, self.site, &page.path, None);
        match source.and_then(|source| Document::new(source, page.format, &self.syntax)) {
            Ok(document) => {
                tree.nodes.push(self.build_node(Arc::new(document), None, Features::empty()));
                self.add_descendants(page, &mut tree);
            }
            Err(error) => tree.errors.push(error),
        }
        let is_page_selected = is_selected(&page.path);
        for (index, node) in tree.nodes.iter_mut().enumerate() {
            node.is_selected = is_page_selected || is_selected(node.document.path());
            node.is_first_visit = index == 0 || self.record_visit(node);
        }
        if !is_page_selected {
            tree.missing_includes.retain(|diagnostic| is_selected(diagnostic.location.path()));
            tree.errors.retain(|error| error.path().is_some_and(is_selected));
        }
        tree
    }

    /// Adds all other nodes to a `tree` that has only the node of `page`.
    fn add_descendants(&self, page: &InputFile, tree: &mut IncludeTree) {
        self.add_prologs(page, tree);
        let mut node_indices = FxHashMap::default();
        let mut parent_index = 0;
        while parent_index < tree.nodes.len() {
            self.add_children(parent_index, tree, &mut node_indices);
            parent_index += 1;
        }
        if tree.nodes.len() > 1 {
            self.resolve_cross_file_names(tree);
        }
        if tree.nodes.iter().any(|node| node.document.is_doxysphinx_page(&page.path)) {
            for node in &mut tree.nodes {
                node.is_doxygen_output = true;
            }
        }
    }

    /// Records a visit of `node`, and returns whether it is the first one on any page.
    fn record_visit(&self, node: &IncludeNode) -> bool {
        let key = IncludeNodeKey { is_conditional: false, ..node.to_key() };
        !self.visited_nodes.get_or_load(key, Arc::default).swap(true, Ordering::Relaxed)
    }

    fn build_node(
        &self,
        document: Arc<Document>,
        parent: Option<&IncludeNode>,
        mut disabled_features: Features,
    ) -> IncludeNode {
        disabled_features |= self.site.get_disabled_features(document.path(), parent.is_none());
        IncludeNode {
            is_doxygen_output: document.is_doxygen_html(),
            document,
            disabled_features,
            is_conditional: parent.is_some_and(|parent| parent.is_conditional),
            is_first_visit: true,
            is_selected: true,
            children: Vec::new(),
            depth: parent.map_or(0, |parent| parent.depth + 1),
        }
    }

    /// Adds `rst_prolog` and `rst_epilog`, which Sphinx inserts into every reST page.
    fn add_prologs(&self, page: &InputFile, tree: &mut IncludeTree) {
        let Some(GeneratorConfig::Sphinx(sphinx)) = &self.site.generator else { return };
        if page.format != Format::Page(Dialect::Rst) || !page.is_published {
            return;
        }
        for Location { source, span } in &sphinx.prologs {
            match self.parse_cached(source, vec![span.clone()], page.format, NameSet::new()) {
                Ok(document) => {
                    let node = self.build_node(document, Some(&tree.nodes[0]), Features::empty());
                    tree.nodes.push(node);
                }
                Err(error) => tree.errors.push(error),
            }
        }
    }

    /// Adds the documents that the node at `parent_index` includes, unless `node_indices` has them.
    fn add_children(
        &self,
        parent_index: usize,
        tree: &mut IncludeTree,
        node_indices: &mut FxHashMap<IncludeNodeKey, usize>,
    ) {
        let includer = tree.nodes[parent_index].document.clone();
        if includer.parsed.includes.is_empty() {
            return;
        }
        let suppressions = Suppressions::new(&includer.parsed);
        let marker_spans = includer.parsed.include_markers.iter().cloned();
        tree.include_markers.extend(marker_spans.map(|span| includer.source.locate_span(span)));
        for include in &includer.parsed.includes {
            let disabled_features = tree.nodes[parent_index].disabled_features
                | suppressions.find_disabled_features(include.source_range.start);
            let Some(document) = self.parse_include(include, disabled_features, parent_index, tree)
            else {
                continue;
            };
            let mut node =
                self.build_node(document, Some(&tree.nodes[parent_index]), disabled_features);
            node.is_conditional |= include.is_conditional;
            let child_index = *node_indices.entry(node.to_key()).or_insert(tree.nodes.len());
            if child_index == tree.nodes.len() {
                tree.nodes.push(node);
            }
            tree.nodes[parent_index].children.push((include.source_range.clone(), child_index));
        }
    }

    /// Parses the target of `include`, and records its markers, warnings and errors in `tree`.
    /// Returns `None` if the target is code, is missing or cannot be parsed.
    fn parse_include(
        &self,
        include: &Include,
        disabled_features: Features,
        parent_index: usize,
        tree: &mut IncludeTree,
    ) -> Option<Arc<Document>> {
        let parent = &tree.nodes[parent_index];
        let depth = parent.depth;
        let has_markers =
            include.range.start_marker.is_some() || include.range.end_marker.is_some();
        let is_ignored_by_mdbook = include.format == Some(Format::Page(Dialect::MdBook))
            && depth >= MAX_MDBOOK_INCLUDE_DEPTH;
        if (include.format.is_none() && !has_markers) || is_ignored_by_mdbook {
            return None;
        }
        let path = self.resolve_include_path(include, parent.document.path(), &tree.page_path);
        let should_report = include.format.is_some()
            && !disabled_features.is_all()
            && !self.site.is_excluded(&path);
        let Some(file) = self.load_file(&path, include) else {
            if should_report && !disabled_features.contains(Features::SPELLING) {
                let message =
                    format!("{} does not exist, so it was not checked", paths::display_path(&path));
                let location = parent.document.source.locate_span(include.path_range.clone());
                tree.missing_includes.push(Diagnostic::warning(
                    Rule::MissingInclude,
                    location,
                    &include.path,
                    message,
                ));
            }
            return None;
        };
        match file.and_then(|file| self.parse_selection(&file, include, depth, tree)) {
            Ok(document) => document,
            Err(error) if should_report => {
                tree.errors.push(error);
                None
            }
            Err(_) => None,
        }
    }

    fn parse_selection(
        &self,
        file: &IncludedFile,
        include: &Include,
        depth: usize,
        tree: &mut IncludeTree,
    ) -> Result<Option<Arc<Document>>> {
        let selection = file.select_range(&include.range);
        let marker_spans = selection.include_markers.into_iter();
        tree.include_markers.extend(marker_spans.map(|span| file.source.locate_span(span)));
        if depth >= MAX_INCLUDE_DEPTH {
            let message =
                format!("includes nest more than {MAX_INCLUDE_DEPTH} deep to reach this file");
            return Err(Error::with_path(file.source.path(), message));
        }
        let Some(format) = include.format else { return Ok(None) };
        self.parse_cached(&file.source, selection.spans, format, NameSet::new()).map(Some)
    }

    /// Returns `None` if `path` does not exist.
    fn load_file(&self, path: &Path, include: &Include) -> Option<Result<Arc<IncludedFile>>> {
        self.files.get_or_load((path.to_owned(), include.encoding.clone()), || {
            if !self.system.is_file(path) {
                return None;
            }
            let source =
                read_site_source(self.system, self.site, path, include.encoding.as_deref());
            Some(source.map(|source| Arc::new(IncludedFile::new(source))))
        })
    }

    fn parse_cached(
        &self,
        source: &Arc<SourceFile>,
        spans: Vec<Span>,
        format: Format,
        outer_names: NameSet,
    ) -> Result<Arc<Document>> {
        let key = DocumentKey { path: source.path().to_owned(), spans, format, outer_names };
        self.documents.get_or_load(key.clone(), || {
            Document::from_spans(source.clone(), key.spans, format, &self.syntax, &key.outer_names)
                .map(Arc::new)
        })
    }

    /// Resolves the path of an `include` in the file at `includer_path`. Sphinx resolves most nested
    /// includes from the page rather than from that file.
    fn resolve_include_path(
        &self,
        include: &Include,
        includer_path: &Path,
        page_path: &Path,
    ) -> PathBuf {
        let from_includer =
            resolve_page_include(self.system, self.site, includer_path, &include.path);
        if include.is_relative_to_includer || includer_path == page_path {
            return from_includer;
        }
        let from_page = resolve_page_include(self.system, self.site, page_path, &include.path);
        // Plain docutils, which GitHub uses, resolves the path from the including file.
        let is_docutils_path = self.load_file(&from_page, include).is_none()
            && from_includer.starts_with(&self.site.root)
            && self.load_file(&from_includer, include).is_some();
        if is_docutils_path { from_includer } else { from_page }
    }

    /// Parses each document again that uses a label or role which a document of `tree` defines.
    fn resolve_cross_file_names(&self, tree: &mut IncludeTree) {
        let documents: Vec<Arc<Document>> =
            tree.nodes.iter().map(|node| node.document.clone()).collect();
        let used_names: FxHashSet<&ReferenceName> =
            documents.iter().flat_map(|document| iter_prose_affecting_names(document)).collect();
        if used_names.is_empty() {
            return;
        }
        let defined_names: FxHashSet<&ReferenceName> = documents
            .iter()
            .flat_map(|document| &document.parsed.name_definitions)
            .map(|definition| &definition.name)
            .filter(|name| used_names.contains(name))
            .collect();
        for (index, document) in documents.iter().enumerate() {
            let outer_names: NameSet = iter_prose_affecting_names(document)
                .filter(|name| defined_names.contains(name))
                .cloned()
                .collect();
            if outer_names.is_empty() {
                continue;
            }
            let Document { source, parsed_spans, format, .. } = &**document;
            // The page itself is parsed only once, so caching it would waste memory.
            let reparsed = if index == 0 {
                Document::from_spans(
                    source.clone(),
                    parsed_spans.clone(),
                    *format,
                    &self.syntax,
                    &outer_names,
                )
                .map(Arc::new)
            } else {
                self.parse_cached(source, parsed_spans.clone(), *format, outer_names)
            };
            match reparsed {
                Ok(document) => tree.nodes[index].document = document,
                Err(error) => tree.errors.push(error),
            }
        }
    }
}

/// Resolves `raw_path`, the path of an include directly in the page at `page_path`. Sphinx resolves
/// a leading `/` from the source directory.
pub(crate) fn resolve_page_include(
    system: &dyn System,
    site: &Site,
    page_path: &Path,
    raw_path: &str,
) -> PathBuf {
    if let Some(relative_path) = raw_path.strip_prefix('/')
        && !matches!(site.generator, Some(GeneratorConfig::MdBook(_)))
    {
        return join_through_symlink(system, site.source_directory(), relative_path);
    }
    join_through_symlink(system, paths::get_parent_directory(page_path), raw_path)
}

/// Joins `raw_path` to `directory`. If that is a symlink, `..` leaves its target, provided that the result exists.
fn join_through_symlink(system: &dyn System, directory: &Path, raw_path: &str) -> PathBuf {
    if raw_path.contains("..")
        && let Ok(target) = system.canonicalize_path(directory)
        && target != directory
        && system.is_file(&paths::join_path(&target, raw_path))
    {
        return paths::join_path(&target, raw_path);
    }
    paths::join_path(directory, raw_path)
}

/// Iterates over the names that `document` uses, and whose definition changes which of its text is prose.
fn iter_prose_affecting_names(document: &Document) -> impl Iterator<Item = &ReferenceName> {
    let is_rst = document.format == Format::Page(Dialect::Rst);
    let names = document.parsed.name_references.iter().map(|reference| &reference.name);
    names.filter(move |name| match name {
        ReferenceName::Label(_) => !is_rst,
        ReferenceName::CodeRole(_) => true,
        ReferenceName::Substitution(_) => false,
    })
}
