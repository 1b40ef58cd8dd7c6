// Prints each name in the sources under the current directory with what javac says that it means.
// code_edges.py has the format. Libraries need not be present: their names are left out.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class JavaReferences extends TreePathScanner<Void, Void> {
    static final Path ROOT = Path.of("").toAbsolutePath();
    final JavacTask task;
    final Trees trees;
    final List<String> references = new ArrayList<>();

    JavaReferences(JavacTask task) {
        this.task = task;
        this.trees = Trees.instance(task);
    }

    static String pathOf(CompilationUnitTree unit) {
        return ROOT.relativize(Path.of(unit.getSourceFile().toUri())).toString();
    }

    /** The JSON keys for the first `name` at or after `from`. */
    static String place(CompilationUnitTree unit, long from, CharSequence name) {
        try {
            Pattern word = Pattern.compile("(?<![\\w$])" + Pattern.quote(name.toString()) + "(?![\\w$])");
            Matcher found = word.matcher(unit.getSourceFile().getCharContent(true));
            long line = unit.getLineMap().getLineNumber(found.find((int) from) ? found.start() : from);
            return String.format("\"path\":\"%s\",\"line\":%d,\"name\":\"%s\"", pathOf(unit), line, name);
        } catch (IOException error) {
            throw new RuntimeException(error);
        }
    }

    long end(TreePath path, Tree tree) {
        return trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), tree);
    }

    /** Null for a library's, and for what the compiler made up. */
    String declaration(Element element) {
        TreePath path = trees.getPath(element);
        if (path == null || end(path, path.getLeaf()) < 0) return null;
        long from = trees.getSourcePositions().getStartPosition(path.getCompilationUnit(), path.getLeaf());
        if (path.getLeaf() instanceof MethodTree method) from = Math.max(from, end(path, method.getModifiers()));
        if (path.getLeaf() instanceof ClassTree type) from = Math.max(from, end(path, type.getModifiers()));
        return place(path.getCompilationUnit(), from, element.getSimpleName());
    }

    static boolean isDefinition(Element element) {
        String name = element.getSimpleName().toString();
        boolean isConstant = element.getKind() == ElementKind.FIELD && name.length() > 1 && name.equals(name.toUpperCase());
        return isConstant || element instanceof TypeElement || element.getKind() == ElementKind.METHOD
                || element.getKind() == ElementKind.ENUM_CONSTANT;
    }

    void add(String place, String kind, Element target) {
        String declared = declaration(target);
        boolean isValue = declared != null && !isDefinition(target);
        String targets = declared == null || isValue ? "" : "{" + declared + "}";
        references.add(String.format("{%s,\"kind\":\"%s\",\"targets\":[%s],\"value\":%b}", place, kind, targets, isValue));
    }

    void addReference(Name name) {
        TreePath path = getCurrentPath();
        Element element = trees.getElement(path);
        long end = end(path, path.getLeaf());
        if (element == null || end < 0 || element.asType().getKind() == TypeKind.ERROR) return;
        if (!element.getSimpleName().equals(name) || element.getKind() == ElementKind.PACKAGE) return;
        boolean isCall = element instanceof ExecutableElement;
        add(place(path.getCompilationUnit(), end - name.length(), name), isCall ? "call" : "use", element);
    }

    void collectAncestors(TypeMirror type, Set<Element> found) {
        for (TypeMirror base : task.getTypes().directSupertypes(type)) {
            if (base instanceof DeclaredType declared && found.add(declared.asElement())) collectAncestors(base, found);
        }
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        if (trees.getElement(getCurrentPath()) instanceof ExecutableElement method && declaration(method) != null) {
            TypeElement owner = (TypeElement) method.getEnclosingElement();
            Set<Element> ancestors = new LinkedHashSet<>();
            collectAncestors(owner.asType(), ancestors);
            for (Element ancestor : ancestors) {
                for (Element member : ancestor.getEnclosedElements()) {
                    if (member instanceof ExecutableElement other && task.getElements().overrides(method, other, owner))
                        add(declaration(method), "implements", other);
                }
            }
        }
        return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitImport(ImportTree tree, Void unused) {
        return null;
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
        addReference(tree.getName());
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
        addReference(tree.getIdentifier());
        return super.visitMemberSelect(tree, unused);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
        addReference(tree.getName());
        return super.visitMemberReference(tree, unused);
    }

    public static void main(String[] arguments) throws IOException {
        List<Path> sources = Files.walk(ROOT)
                .filter(path -> path.toString().endsWith(".java") && !path.toString().endsWith("-info.java"))
                .sorted().toList();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var units = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
        List<String> options = List.of("-proc:none", "--should-stop=ifError=FLOW", "-XDcompilePolicy=simple");
        JavacTask task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, units);
        var parsed = task.parse();
        task.analyze();
        JavaReferences scanner = new JavaReferences(task);
        List<String> files = new ArrayList<>();
        for (CompilationUnitTree unit : parsed) {
            files.add(pathOf(unit));
            scanner.scan(unit, null);
        }
        System.out.printf("{\"checker\":\"javac %s\",\"files\":[%s],\"references\":[%s]}%n", Runtime.version().feature(),
                files.stream().map(file -> '"' + file + '"').collect(Collectors.joining(",")),
                String.join(",", scanner.references));
    }
}
