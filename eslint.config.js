import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build*/", "runs/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "max-len": ["error", { code: 120 }] } },
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ["cockpit/**/*.ts"] })),
  {
    files: ["cockpit/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Names and titles come from users: set textContent.",
        },
      ],
    },
  },
  // Tests and benchmarks mix Node's globals with the page's.
  { files: ["{bench,tests}/**/*.mjs"], rules: { "no-undef": "off" } },
];
