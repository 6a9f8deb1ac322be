import js from "@eslint/js";

// The files are joined as one script. Only tsc sees them together, so it checks the names that they share.
export default [
  js.configs.recommended,
  {
    files: ["*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
];
