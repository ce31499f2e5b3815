/** Keys and certificates, and their renewal, with no Kubernetes client. */
package io.nightgrid.agent.pki;
